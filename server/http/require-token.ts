import type { Context, MiddlewareHandler } from 'hono';
import { OWNER_ACCOUNT } from '../auth/tables.ts';
import { clientAddress } from '../operations/client-address.ts';
import { RateLimit } from '../operations/rate-limit.ts';
import { Refusal } from '../refusal.ts';
import type { Authenticated, Services } from './context.ts';

/** A burst may use this many seconds' worth of an account's rate. */
const BURST_SECONDS = 10;
const STRANGERS_A_SECOND = 50;

export function bearerToken(c: Context): string | undefined {
  return /^Bearer +(\S+)$/i.exec(c.req.header('Authorization') ?? '')?.[1];
}

export function refuseStranger(c: Context, message: string): Refusal {
  c.header('WWW-Authenticate', 'Bearer');
  return new Refusal(401, message);
}

/** Names the caller, and holds an account to its rate. The operator's own machine is not limited. */
export function requireToken({ tokens, operations, team }: Services): MiddlewareHandler<Authenticated> {
  const { accountRate, proxies } = operations.settings;
  const accounts = new RateLimit(
    accountRate * BURST_SECONDS,
    BURST_SECONDS,
    `Your account has made more than ${accountRate} requests a second.`,
  );
  const strangers = new RateLimit(STRANGERS_A_SECOND, 1, 'Too many requests without a known token came from here.');

  return async (c, next) => {
    const token = bearerToken(c);
    // A web page can send no token, so what it sends is counted apart and holds up nobody who has one.
    const stranger = (): string => `${token ? 'wrong' : 'none'} ${clientAddress(c.env.incoming, proxies)}`;
    // Past the limit a guess costs the database nothing, and a token that has worked is still looked up.
    if (token && !tokens.hasWorked(token)) await strangers.check(c, stranger());
    const caller = token && (await tokens.callerOf(token));
    if (!caller) {
      await strangers.take(c, stranger());
      throw refuseStranger(
        c,
        'The token is missing or not known to this server. Pair again, or send its bearer token.',
      );
    }
    c.set('device', caller.device);
    c.set('account', caller.account);
    c.set('operator', !team && caller.account === OWNER_ACCOUNT);
    operations.open.add(c.env.outgoing, caller.device);
    if (!c.var.operator) await accounts.take(c, caller.account);
    await next();
  };
}

/** For the routes that hold a response open. */
export function limitStreams({ operations }: Services): MiddlewareHandler<Authenticated> {
  const { open, settings } = operations;
  return (c, next) => {
    if (operations.status === 'draining' && c.req.method === 'GET') {
      throw new Refusal(503, 'This server is shutting down. Connect again.');
    }
    if (!c.var.operator && open.streamsOf(c.var.account) >= settings.accountStreams) {
      throw new Refusal(
        429,
        `Your account has ${settings.accountStreams} streams open, which is the most. Close a browser or an MCP client.`,
      );
    }
    open.markStream(c.env.outgoing, c.var.account);
    return next();
  };
}
