/**
 * An approval may take ten minutes, and many clients wait for one, whatever progress they hear. So a slow call is
 * answered early with an id by which to wait again, and is cancelled if its client does not come back.
 */
import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import { OUTSIDE_SESSION } from '../../lib/protocol/mcp.ts';
import { Changes } from '../changes.ts';
import { Refusal } from '../refusal.ts';
import type { ToolCall } from './connection.ts';
import { BrowserGone, CHECK_FIRST, deliver, errorResult, newCallId } from './deliver.ts';
import { ShuttingDown, type Hub } from './hub.ts';

export const OUTSIDE_ROUTE = { sessionId: OUTSIDE_SESSION, device: null };

/** How long a call goes on while nobody waits for it. */
export const LEASE_MS = 30_000;
/** How long a result that nobody has collected is kept. */
const KEPT_MS = 10 * 60_000;

export const WAIT_TOOL: Tool = {
  name: 'wait_for_call',
  title: 'Wait for call',
  description: 'Goes on waiting for a call that gave a call_id, and gives its result.',
  inputSchema: { type: 'object', properties: { call_id: { type: 'string' } }, required: ['call_id'] },
  annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
};

const NOT_KNOWN = `No call is waiting under that call_id: its result was given already, is too old, or was lost in a restart. ${CHECK_FIRST}`;
const FROM_EARLIER = 'This is the result of the same call, made earlier and never collected. It was not run again.';

class Abandoned extends Error {
  constructor() {
    super(
      `The call was withdrawn, because nobody waited for it for ${LEASE_MS / 1000} s. ` +
        'If the tester had approved it by then, it may have begun: check the traffic before you repeat it.',
    );
  }
}

interface Entry {
  call: ToolCall;
  /** Tells clients apart, as far as their protocol allows. */
  client: string;
  cancel: AbortController;
  result?: CallToolResult;
  /** Set once its client has been given the id. */
  deferred: boolean;
  waiters: number;
  timer?: NodeJS.Timeout;
}

interface Waiter {
  client: string;
  patienceMs: number;
  /** Aborting it cancels the call. */
  signal: AbortSignal;
}

export class OutsideCalls {
  readonly #hub: Hub;
  readonly #entries = new Map<string, Entry>();
  readonly #changes = new Changes();

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  /** A model may repeat a deferred call rather than wait for it, so a repeat joins the first. */
  async answer(name: string, args: ToolCall['args'], waiter: Waiter): Promise<CallToolResult> {
    if (name === WAIT_TOOL.name) {
      if (typeof args.call_id !== 'string') return errorResult('failed', 'Give "call_id" as text.');
      const entry = this.#entries.get(args.call_id.trim());
      return entry ? this.#wait(entry, waiter) : errorResult('unknown', NOT_KNOWN);
    }
    const isSame = ({ call, client, deferred }: Entry): boolean =>
      deferred && client === waiter.client && call.name === name && isDeepStrictEqual(call.args, args);
    const earlier = this.#entries.values().find(isSame);
    const isStale = earlier?.result !== undefined;
    const result = await this.#wait(earlier ?? this.#start(name, args, waiter.client), waiter);
    return isStale ? { ...result, content: [...result.content, { type: 'text', text: FROM_EARLIER }] } : result;
  }

  close(): void {
    for (const { cancel } of this.#entries.values()) cancel.abort(new ShuttingDown());
  }

  #start(name: string, args: ToolCall['args'], client: string): Entry {
    const call = { id: newCallId(), sessionId: OUTSIDE_SESSION, name, args };
    const entry: Entry = { call, client, cancel: new AbortController(), deferred: false, waiters: 0 };
    this.#entries.set(call.id, entry);
    void this.#run(entry);
    return entry;
  }

  async #run(entry: Entry): Promise<void> {
    entry.result = await forward(this.#hub, entry.call, entry.cancel.signal);
    clearTimeout(entry.timer);
    if (entry.waiters === 0 && this.#entries.has(entry.call.id)) {
      entry.timer = setTimeout(() => this.#entries.delete(entry.call.id), KEPT_MS).unref();
    }
    this.#changes.notify();
  }

  async #wait(entry: Entry, { patienceMs, signal }: Waiter): Promise<CallToolResult> {
    const impatient = new AbortController();
    const timer = setTimeout(() => impatient.abort(), patienceMs);
    clearTimeout(entry.timer);
    entry.waiters++;
    await this.#changes.until(() => entry.result, AbortSignal.any([impatient.signal, signal]));
    entry.waiters--;
    clearTimeout(timer);

    if (entry.result || signal.aborted) {
      this.#entries.delete(entry.call.id);
      entry.cancel.abort();
      return entry.result ?? errorResult('cancelled', 'The caller cancelled it.');
    }
    entry.deferred = true;
    if (entry.waiters === 0) entry.timer = setTimeout(() => entry.cancel.abort(new Abandoned()), LEASE_MS).unref();
    return errorResult(
      'unknown',
      `call_id: ${entry.call.id}\nNot finished: it may be waiting for the tester's approval in the side panel. ` +
        `Do not repeat it. Call ${WAIT_TOOL.name} now. It can still run for ${LEASE_MS / 1000} s, and is then withdrawn.`,
    );
  }
}

/** Never rejects. */
async function forward(hub: Hub, call: ToolCall, signal: AbortSignal): Promise<CallToolResult> {
  let device: string | undefined;
  try {
    ({ device } = await hub.expect(OUTSIDE_ROUTE, signal));
    return await deliver(hub, call, device, signal);
  } catch (error) {
    if (error instanceof Abandoned) return errorResult('cancelled', error.message);
    const cause = error instanceof Refusal || error instanceof BrowserGone ? error.message : 'The call was cut short.';
    // With no device yet, the call was never sent.
    return device ? errorResult('unknown', `${cause} ${CHECK_FIRST}`) : errorResult('failed', cause);
  }
}
