import type { Handler } from 'hono';
import { pairRequest } from '../../lib/protocol/sessions.ts';
import { readBody, type Authenticated, type Services } from '../http/context.ts';
import { clientAddress } from '../operations/client-address.ts';
import { RateLimit } from '../operations/rate-limit.ts';
import { Refusal } from '../refusal.ts';
import { redeemPairingCode } from './pairing.ts';
import { OWNER_DEVICE, TOKEN_SHAPE } from './tokens.ts';
import { runUserCommand, userCommand } from './user-commands.ts';

const MAX_BODY_KIB = 4;
const WRONG_CODES_A_MINUTE = 5;

export function pair({ db, tokens, operations }: Services): Handler<Authenticated> {
  const guesses = new RateLimit(WRONG_CODES_A_MINUTE, 60, 'Too many wrong pairing codes came from your address.');

  /** A token in place of a code comes back as it is. A new one would outlive its revocation. */
  async function confirm(token: string): Promise<string> {
    if (await tokens.callerOf(token)) return token;
    throw new Refusal(401, "That token is wrong or has been revoked. Ask the server's operator for a pairing code.");
  }

  return async (c) => {
    const typed = (await readBody(c, pairRequest, MAX_BODY_KIB)).code.trim();
    const address = clientAddress(c.env.incoming, operations.settings.proxies);
    // Counted first, so that guesses which arrive together are counted too.
    await guesses.take(c, address);
    const token = await (TOKEN_SHAPE.test(typed) ? confirm(typed) : redeemPairingCode(db, typed));
    await guesses.giveBack(address);
    return c.json({ token });
  };
}

/** A running server holds SQLite's lock, so `sidescope users` has it do the work. No paired browser may. */
export function manageUsers({ db }: Services): Handler<Authenticated> {
  return async (c) => {
    if (c.var.device !== OWNER_DEVICE) {
      throw new Refusal(403, 'Only the operator manages users, with "sidescope users" on the server.');
    }
    return c.json({ lines: await runUserCommand(db, await readBody(c, userCommand, MAX_BODY_KIB)) });
  };
}
