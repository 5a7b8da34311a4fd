import { catalog, isToolName, listedTools, type ToolName, toolSpec } from '../../catalog/index.ts';
import { parseInput } from '../../catalog/input.ts';
import { onlyReads } from '../../catalog/tool.ts';
import type { Caller, Permit } from '../../core/approval.ts';
import type { AuditEntry } from '../../core/audit.ts';
import { shorten } from '../../core/describe/budget.ts';
import { dropOldest } from '../../core/drop-oldest.ts';
import { Cancelled, Denied, errorMessage, Expired } from '../../core/errors.ts';
import { unlessAborted, within } from '../../core/waiting.ts';
import type { ToolResult } from '../../core/worker-api.ts';
import type { Answer } from '../../tools/handler.ts';
import type { Desk } from '../desk.ts';
import type { Engagements } from '../engagements.ts';
import { runHandler, runPlanner } from './capabilities.ts';
import type { Application, Gate } from './gate.ts';
import { review } from './review.ts';

const WINDOW_MS = 15_000;
const LOGGED_ARGUMENT_CHARS = 100_000;
const CALLS_REMEMBERED = 10_000;
const RAN_ELSEWHERE = 'Outcome unknown: this call began in another engagement, and it will not be run twice.';
const OUTCOME_UNKNOWN =
  'Outcome unknown: the extension restarted during this call, and it will not be run twice. ' +
  'Check search_traffic with source:agent and list_tasks before repeating it.';

export interface Call {
  caller: Caller;
  tool: string;
  args: Record<string, unknown>;
}

interface Running {
  result: Promise<ToolResult>;
  controller: AbortController;
}

function failure(error: unknown): ToolResult {
  const text = errorMessage(error);
  if (error instanceof Cancelled) return { outcome: 'cancelled', text };
  if (error instanceof Expired) return { outcome: 'expired', text };
  return { outcome: error instanceof Denied ? 'denied' : 'failed', text };
}

function isRead(tool: string): boolean {
  const spec = toolSpec(tool);
  return spec !== undefined && onlyReads(spec);
}

function storedResult({ outcome, result = '' }: AuditEntry): ToolResult {
  const unknown = outcome === 'asking' || outcome === 'running' || outcome === 'unknown';
  return unknown ? { outcome: 'unknown', text: OUTCOME_UNKNOWN } : { outcome, text: result };
}

/** Every tool call, from any caller, passes here: once only, tier, approval, bucket, mask, audit. */
export class Dispatcher {
  readonly #engagements: Engagements;
  readonly #gate: Gate;
  readonly #engagementOf = new Map<string, string>();
  readonly #running = new Map<string, Running>();

  constructor(engagements: Engagements, gate: Gate) {
    this.#engagements = engagements;
    this.#gate = gate;
  }

  /** Never rejects. A call whose id is still running joins it. */
  call(call: Call): Promise<ToolResult> {
    const { callId } = call.caller;
    const joined = this.#running.get(callId);
    if (joined) return joined.result;
    const controller = new AbortController();
    const result = this.#once(call, controller)
      // Only the stores fail this far out, and their errors hold nothing of the target's.
      .catch(failure)
      .finally(() => this.#running.delete(callId));
    this.#running.set(callId, { result, controller });
    return result;
  }

  /** A call that another one makes, and that ends with it. */
  async callUnder(call: Call, signal: AbortSignal): Promise<ToolResult> {
    signal.throwIfAborted();
    const cancel = (): void => this.cancel(call.caller.callId, new Cancelled(errorMessage(signal.reason)));
    signal.addEventListener('abort', cancel);
    return this.call(call).finally(() => signal.removeEventListener('abort', cancel));
  }

  cancel(callId: string, reason: Cancelled): void {
    this.#running.get(callId)?.controller.abort(reason);
  }

  /** Aborts at once, and resolves when each call has been logged. */
  async cancelAll(reason: Cancelled): Promise<void> {
    const running = [...this.#running.values()];
    for (const { controller } of running) controller.abort(reason);
    await Promise.all(running.map(({ result }) => result));
  }

  async #once(call: Call, controller: AbortController): Promise<ToolResult> {
    const { desk } = this.#engagements;
    const { audit, secrets } = desk.workspace;
    const earlier = await audit.findCall(call.caller.callId);
    if (earlier) return storedResult(earlier);
    if (this.#ranElsewhere(call, desk)) return { outcome: 'unknown', text: RAN_ELSEWHERE };

    const detail = shorten(secrets.lens.text(JSON.stringify(call.args)), LOGGED_ARGUMENT_CHARS);
    let entry: AuditEntry | undefined;
    const log = async (fields: Pick<AuditEntry, 'outcome' | 'approval' | 'result'>): Promise<void> => {
      const tool = shorten(call.tool, 100);
      entry = await (entry
        ? audit.update(entry, fields)
        : audit.add({ kind: 'call', ...call.caller, tool, detail, ...fields }));
    };

    const { outcome, text, image } = await this.#govern(call, desk, controller, log).then(
      (result): ToolResult => ({ outcome: 'done', ...(typeof result === 'string' ? { text: result } : result) }),
      failure,
    );
    // Tools see only masked traffic. This catches what they learn in other ways, such as by decoding.
    const masked = secrets.lens.text(text);
    // The tool has run, so its result is given even if its end cannot be logged. The entry then reads as unknown.
    const logged = log({ outcome, result: masked }).catch(() => {});
    await secrets.save();
    if (!isRead(call.tool)) await logged;
    return { outcome, text: masked, ...(image && { image }) };
  }

  /** Each engagement logs its own calls, and one can be delivered again after the tester has switched. */
  #ranElsewhere({ caller: { callId }, tool }: Call, desk: Desk): boolean {
    if (isRead(tool)) return false;
    const { id } = desk.workspace.engagement;
    const first = this.#engagementOf.get(callId) ?? id;
    this.#engagementOf.set(callId, first);
    dropOldest(this.#engagementOf, CALLS_REMEMBERED);
    return first !== id;
  }

  async #govern(
    { caller, tool, args: given }: Call,
    desk: Desk,
    controller: AbortController,
    log: (fields: Pick<AuditEntry, 'outcome' | 'approval'>) => Promise<void>,
  ): Promise<Answer> {
    const { signal } = controller;
    if (!isToolName(tool)) {
      const names = listedTools.map(({ name }) => name).filter((name) => desk.isEnabled(name));
      throw new Error(`There is no tool named ${shorten(tool, 100)}. Use one of: ${names.join(', ')}.`);
    }
    desk.requireEnabled(tool);
    const args = parseInput(catalog[tool], given);
    const plan = await runPlanner(tool, args, { engagements: this.#engagements, desk }, signal);
    const application = { caller, tool, args, review: await review(plan, desk.workspace, signal) };

    let permit = this.#gate.pass(application);
    if (!permit) {
      await log({ outcome: 'asking' });
      permit = await this.#gate.ask(application, signal);
      desk.requireEnabled(tool);
    }
    await log({ outcome: 'running', approval: permit.approval });
    signal.throwIfAborted();
    return this.#execute(application, permit, desk, controller);
  }

  async #execute(application: Application, permit: Permit, desk: Desk, controller: AbortController): Promise<Answer> {
    const { caller, tool, args } = application;
    const { bucket } = catalog[tool];
    if (bucket === 'background') return started(await desk.tasks.start(application, permit), tool);

    const { signal } = controller;
    const adopted: { taskId?: string } = {};
    const onProgress = (done: number, total: number): void => {
      if (adopted.taskId !== undefined) desk.tasks.progress(adopted.taskId, done, total);
    };
    const work = runHandler(
      tool,
      args,
      { engagements: this.#engagements, desk },
      { caller, tool, permit, signal, onProgress, binding: application.review.plan.binding },
    );
    if (bucket !== 'windowed') return unlessAborted(work, signal);
    // A cancelled request is still recorded, so the handler is awaited rather than abandoned.
    const result = await within(WINDOW_MS, work).finally(() => signal.throwIfAborted());
    if (result !== undefined) return result;
    adopted.taskId = await desk.tasks.adopt(application, permit, work, controller);
    return started(adopted.taskId, tool);
  }
}

function started(taskId: string, tool: ToolName): string {
  return `task_id: ${taskId}\n${tool} goes on in the background. A chat session is told when it ends; get_task can wait for it.`;
}
