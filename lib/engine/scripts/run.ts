import { z } from 'zod';
import { listedTools } from '../../catalog/index.ts';
import type { Caller } from '../../core/approval.ts';
import { Cancelled, errorMessage } from '../../core/errors.ts';
import { SCRIPT_LIMITS, tookTooLong } from '../../core/scripts/limits.ts';
import type { Ending, FromSandbox, ToolOrder } from '../../core/scripts/messages.ts';
import { unlessAborted, within } from '../../core/waiting.ts';
import { openThread, type Thread } from '../../platform/scripts/open-thread.ts';
import type { ScriptOutcome } from '../../tools/scripts/index.ts';
import type { DeskHooks } from '../desk.ts';

/** QuickJS is interrupted between steps, and one built-in step can be long. */
const GRACE_MS = 5000;
const toolArguments = z.record(z.string(), z.unknown());

let runningScripts = 0;

interface RunOrder {
  code: string;
  args: string;
  /** Whose calls they are. Each one's id is derived from this one's. */
  caller: Caller;
  hooks: Pick<DeskHooks, 'call'>;
  onProgress?: (done: number, total: number) => void;
}

/** The worker's half of a run: it makes the calls that the sandbox asks for, each through the whole dispatcher. */
class Run {
  readonly #order: RunOrder;
  readonly #tools = listedTools.map(({ name }): string => name).filter((name) => name !== 'run_script');
  readonly #ending = Promise.withResolvers<Ending>();
  readonly #over = new AbortController();
  readonly #queue: ToolOrder[] = [];
  readonly #log: string[] = [];
  readonly #tally = { calls: 0, failedCalls: 0 };
  #thread: Thread | undefined;
  #inFlight = 0;
  #watchdog: ReturnType<typeof setTimeout> | undefined;

  constructor(order: RunOrder) {
    this.#order = order;
  }

  async toEnd(signal: AbortSignal): Promise<ScriptOutcome> {
    using thread = await openThread((message) => this.#hear(message));
    this.#thread = thread;
    this.#watch();
    const tooLong = { ok: false, text: `It ran for more than ${SCRIPT_LIMITS.runMs / 60_000} minutes.` };
    try {
      const ending = await within(SCRIPT_LIMITS.runMs, unlessAborted(this.#ending.promise, signal));
      return { ...(ending ?? tooLong), ...this.#tally, log: this.#log.join('\n') };
    } finally {
      clearTimeout(this.#watchdog);
      this.#over.abort(signal.reason ?? new Cancelled('The script that made this call has ended.'));
    }
  }

  #hear(message: FromSandbox): void {
    const { code, args } = this.#order;
    if (message.kind === 'ready') this.#thread?.post({ kind: 'start', code, args, tools: this.#tools });
    else if (message.kind === 'log') this.#log.push(message.text);
    else if (message.kind === 'end') this.#ending.resolve(message);
    else {
      this.#queue.push(message);
      this.#startCalls();
    }
  }

  #startCalls(): void {
    for (const order of this.#queue.splice(0, SCRIPT_LIMITS.callsAtOnce - this.#inFlight)) void this.#serve(order);
    this.#watch();
  }

  async #serve(order: ToolOrder): Promise<void> {
    this.#inFlight++;
    this.#tally.calls++;
    const reply = await this.#call(order).catch((error: unknown) => ({ ok: false, text: errorMessage(error) }));
    if (this.#over.signal.aborted) return;
    this.#inFlight--;
    if (!reply.ok) this.#tally.failedCalls++;
    const { calls } = this.#tally;
    this.#order.onProgress?.(calls - this.#inFlight, calls + this.#queue.length);
    this.#thread?.post({ kind: 'reply', number: order.number, ...reply });
    this.#startCalls();
  }

  async #call({ number, tool, args: json }: ToolOrder): Promise<Ending> {
    if (!this.#tools.includes(tool)) throw new Error('A script cannot call that tool.');
    const { data: args } = toolArguments.safeParse(JSON.parse(json));
    if (!args) throw new Error('Give the arguments as one object, such as { id: 12 }.');
    const caller = { ...this.#order.caller, callId: `${this.#order.caller.callId}/${number}` };
    const { outcome, text } = await this.#order.hooks.call({ caller, tool, args }, this.#over.signal);
    return { ok: outcome === 'done', text };
  }

  /** With no call to wait for, a sandbox that stays silent is stuck or gone. */
  #watch(): void {
    clearTimeout(this.#watchdog);
    if (this.#inFlight > 0) return;
    const giveUp = (): void => this.#ending.resolve({ ok: false, text: tookTooLong(SCRIPT_LIMITS) });
    this.#watchdog = setTimeout(giveUp, SCRIPT_LIMITS.computeMs + GRACE_MS);
  }
}

export async function runInSandbox(order: RunOrder, signal: AbortSignal): Promise<ScriptOutcome> {
  if (runningScripts >= SCRIPT_LIMITS.scriptsAtOnce) {
    throw new Error(`${runningScripts} scripts are running already. Wait for one to end, or cancel its task.`);
  }
  runningScripts++;
  return new Run(order).toEnd(signal).finally(() => runningScripts--);
}
