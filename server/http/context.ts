import type { HttpBindings } from '@hono/node-server';
import { readRequestBody } from '@modelcontextprotocol/server';
import type { Context } from 'hono';
import type { z } from 'zod';
import type { ListenerPlace } from '../../lib/protocol/callbacks.ts';
import type { Agent } from '../agent/agent.ts';
import type { RunServices } from '../agent/run.ts';
import type { Tokens } from '../auth/tokens.ts';
import type { CallbackStore } from '../callbacks/store.ts';
import type { Outside } from '../hub/outside-accounts.ts';
import type { Operations } from '../operations/operations.ts';
import { Refusal } from '../refusal.ts';
import type { Database } from '../store/schema.ts';

export interface Services extends RunServices {
  agent: Agent;
  tokens: Tokens;
  db: Database;
  operations: Operations;
  /** True for a team's replica, which has no operator among its callers. */
  team: boolean;
  outside: Outside;
  callbacks: { store: CallbackStore; listener: ListenerPlace | undefined };
  /** Aborts when the server closes. */
  closing: AbortSignal;
}

/** `device` is the one whose token came with the request, and `account` is the user whose device it is. */
export interface Authenticated {
  Bindings: HttpBindings;
  Variables: { device: string; account: string; operator: boolean };
}

const MAX_BODY_KIB = 32 * 1024;

/** Every request body is read here. No body counts as `{}`. */
export async function readJson(c: Context, maxKib = MAX_BODY_KIB): Promise<unknown> {
  const body = await readRequestBody(c.req.raw, maxKib * 1024);
  if (body.tooLarge) throw new Refusal(413, `The request is larger than ${maxKib} KiB. Send less at a time.`);
  try {
    return JSON.parse(body.text || '{}');
  } catch {
    throw new Refusal(400, 'The request body is not valid JSON.');
  }
}

export async function readBody<T>(c: Context, schema: z.ZodType<T>, maxKib?: number): Promise<T> {
  const parsed = schema.safeParse(await readJson(c, maxKib));
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, 3).map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`);
  throw new Refusal(400, `The request is not valid. ${issues.join('; ')}.`);
}
