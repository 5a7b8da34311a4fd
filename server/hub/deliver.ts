import { randomBytes } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/client';
import { outcome, OUTCOME_META, type Outcome } from '../../lib/protocol/mcp.ts';
import { Dropped } from '../cluster/requests.ts';
import { errorMessage } from '../error-message.ts';
import type { Browser } from './browser.ts';
import type { ToolCall } from './connection.ts';
import type { Hub } from './hub.ts';

export const RECONNECT_WAIT_MS = 10 * 60_000;

export const CHECK_FIRST = 'It may or may not have run: check the traffic before you repeat it.';

export class BrowserGone extends Error {
  constructor() {
    super('The browser has been disconnected for 10 minutes.');
  }
}

/** A reason to stop waiting for a call without cancelling it, because whoever takes its run up will deliver it again. */
export class HandedOver extends Error {}

/** Unique across sessions, and of a form that every provider accepts in a history. */
export function newCallId(): string {
  return `call_${randomBytes(12).toString('hex')}`;
}

/**
 * Delivers a call to one device until it answers, again under the same id after each drop. The extension runs an id
 * at most once. Aborting `signal` cancels the call in the browser.
 */
export async function deliver(hub: Hub, call: ToolCall, device: string, signal: AbortSignal): Promise<CallToolResult> {
  const { account, sessionId } = call;
  for (;;) {
    const connection = await hub.wait({ account, sessionId, device }, RECONNECT_WAIT_MS, signal);
    if (!connection) throw new BrowserGone();
    if (connection.device !== device) {
      return errorResult('unknown', `Another browser took this session over during the call. ${CHECK_FIRST}`);
    }
    const result = await attempt(hub, connection, call, signal);
    if (result) return result;
  }
}

/** Gives `undefined` if the connection drops or loses the session before it answers. */
export async function attempt(
  hub: Hub,
  connection: Browser,
  call: ToolCall,
  signal: AbortSignal,
): Promise<CallToolResult | undefined> {
  signal.throwIfAborted();
  const settled = new AbortController();
  const cancel = new AbortController();
  const onAbort = (): void => {
    if (!(signal.reason instanceof HandedOver)) cancel.abort(signal.reason);
    settled.abort();
  };
  signal.addEventListener('abort', onAbort);
  const answered = connection.call(call, cancel.signal);
  // A stream can die unnoticed, as when a laptop sleeps. Then the new claim is the only sign of it.
  const moved = hub.claimedAway(call, connection, settled.signal).then((holder) => {
    if (holder && holder.device !== connection.device) cancel.abort();
    return undefined;
  });
  try {
    const result = await Promise.race([answered, moved]);
    signal.throwIfAborted();
    return result;
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Dropped || cancel.signal.aborted) return undefined;
    return errorResult('failed', errorMessage(error));
  } finally {
    signal.removeEventListener('abort', onAbort);
    settled.abort();
  }
}

export function errorResult(ending: Outcome, text: string): CallToolResult {
  return { content: [{ type: 'text', text }], isError: true, _meta: { [OUTCOME_META]: ending } };
}

export interface CallResult {
  text: string;
  outcome: Outcome;
  /** A JPEG in Base64. */
  image?: string;
}

export function readResult({ content, isError, _meta: meta }: CallToolResult): CallResult {
  const text = content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
  const [image] = content.flatMap((part) =>
    part.type === 'image' && part.mimeType === 'image/jpeg' ? [part.data] : [],
  );
  // Some providers refuse an empty result.
  return {
    text: text || '(empty)',
    image,
    outcome: outcome.catch(isError ? 'failed' : 'done').parse(meta?.[OUTCOME_META]),
  };
}
