/**
 * An approval may take ten minutes, and many clients wait for one, whatever progress they hear. So a slow call is
 * answered early with an id by which to wait again, and is cancelled if its client does not come back.
 */
import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import { OUTSIDE_SESSION } from '../../lib/protocol/mcp.ts';
import { Changes } from '../changes.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { Dropped, serveRequests, type Ask } from '../cluster/requests.ts';
import { Refusal } from '../refusal.ts';
import type { ToolCall } from './connection.ts';
import { BrowserGone, CHECK_FIRST, deliver, errorResult, newCallId } from './deliver.ts';
import type { Route } from './directory.ts';
import { ShuttingDown, type Hub } from './hub.ts';

export function outsideRoute(account: string): Route {
  return { account, sessionId: OUTSIDE_SESSION, device: null };
}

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

interface Wish {
  account: string;
  client: string;
  name: string;
  args: ToolCall['args'];
  patienceMs: number;
}

/** A call stays on the replica where it began, and its client may come back to any. */
export class OutsideCalls {
  readonly #hub: Hub;
  readonly #cluster: Cluster;
  readonly #entries = new Map<string, Entry>();
  readonly #changes = new Changes();
  readonly #holds: Ask<Wish, boolean>;
  readonly #answerAt: Ask<Wish, CallToolResult>;

  constructor(hub: Hub, cluster: Cluster) {
    this.#hub = hub;
    this.#cluster = cluster;
    this.#holds = serveRequests(cluster, 'outside search', (wish) =>
      Promise.resolve(this.#earlier(wish) !== undefined),
    );
    this.#answerAt = serveRequests(cluster, 'outside wait', (wish, signal) => this.#answerHere(wish, signal));
  }

  /** Aborting `signal` cancels the call. */
  async answer(wish: Wish, signal: AbortSignal): Promise<CallToolResult> {
    const others = this.#earlier(wish) ? [] : await this.#cluster.others();
    const held = await Promise.all(others.map((replica) => this.#holds(replica, wish).catch(() => false)));
    const holder = others[held.indexOf(true)] ?? this.#cluster.self;
    return this.#answerAt(holder, wish, signal).catch((error: unknown) => {
      if (!(error instanceof Dropped)) throw error;
      return errorResult('unknown', NOT_KNOWN);
    });
  }

  close(): void {
    for (const { cancel } of this.#entries.values()) cancel.abort(new ShuttingDown());
  }

  /** A model may repeat a deferred call rather than wait for it, so a repeat joins the first. */
  #earlier({ account, client, name, args }: Wish): Entry | undefined {
    const isMeant = ({ call, ...entry }: Entry): boolean =>
      name === WAIT_TOOL.name
        ? typeof args.call_id === 'string' && call.id === args.call_id.trim()
        : entry.deferred && entry.client === client && call.name === name && isDeepStrictEqual(call.args, args);
    return this.#entries.values().find((entry) => entry.call.account === account && isMeant(entry));
  }

  async #answerHere(wish: Wish, signal: AbortSignal): Promise<CallToolResult> {
    const earlier = this.#earlier(wish);
    if (wish.name === WAIT_TOOL.name) {
      if (typeof wish.args.call_id !== 'string') return errorResult('failed', 'Give "call_id" as text.');
      return earlier ? this.#wait(earlier, wish.patienceMs, signal) : errorResult('unknown', NOT_KNOWN);
    }
    const isStale = earlier?.result !== undefined;
    const result = await this.#wait(earlier ?? this.#start(wish), wish.patienceMs, signal);
    return isStale ? { ...result, content: [...result.content, { type: 'text', text: FROM_EARLIER }] } : result;
  }

  #start({ account, client, name, args }: Wish): Entry {
    const call = { id: newCallId(), account, sessionId: OUTSIDE_SESSION, name, args };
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

  async #wait(entry: Entry, patienceMs: number, signal: AbortSignal): Promise<CallToolResult> {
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
    ({ device } = await hub.expect(outsideRoute(call.account), signal));
    return await deliver(hub, call, device, signal);
  } catch (error) {
    if (error instanceof Abandoned) return errorResult('cancelled', error.message);
    const cause = error instanceof Refusal || error instanceof BrowserGone ? error.message : 'The call was cut short.';
    // With no device yet, the call was never sent.
    return device ? errorResult('unknown', `${cause} ${CHECK_FIRST}`) : errorResult('failed', cause);
  }
}
