import type { Caller } from '../../core/approval.ts';
import { Cancelled, errorMessage, NotNow } from '../../core/errors.ts';
import type { TaskInfo, TaskRecord, TaskState } from '../../core/task.ts';
import { unlessAborted, within } from '../../core/waiting.ts';
import type { Answer, Job } from '../../tools/handler.ts';
import type { Warrant } from '../egress/egress.ts';
import { readAhead } from '../egress/read-ahead.ts';
import type { Problems } from '../problems.ts';
import type { Workspace } from '../workspace.ts';
import { createJob } from './job.ts';
import { StepLog } from './step-log.ts';

export interface TaskSetting {
  workspace: Workspace;
  problems: Problems;
  run(record: TaskRecord, warrant: Warrant, job: Job): Promise<Answer>;
  /** Gives word to the agent whose task has stopped. */
  tell(record: TaskRecord): Promise<void>;
  changed(): void;
}

interface Run {
  abort: AbortController;
  pause: AbortController;
  ended: Promise<void>;
  digest?: () => string | undefined;
  /** What it was asked to become. */
  wanted?: { state: TaskState; quiet: boolean };
  /** Calls of its own session that are waiting to hear of its end. */
  listeners: number;
}

/** One task's life: it runs, is paused or cut off, runs again, and ends. */
export class Task {
  readonly record: TaskRecord;
  readonly steps: StepLog;
  readonly #setting: TaskSetting;
  #run: Run | undefined;

  constructor(record: TaskRecord, setting: TaskSetting) {
    this.record = record;
    this.steps = new StepLog(setting.workspace.db, record.id);
    this.#setting = setting;
  }

  get info(): TaskInfo {
    const { id, tool, sessionId, summary, state, message, done, total, requestsSent, startedAt } = this.record;
    return { id, tool, sessionId, summary, state, message, done, total, requestsSent, startedAt };
  }

  /** For a task that an earlier worker stored. */
  async restore(): Promise<void> {
    const { record } = this;
    const wasRunning = record.state === 'running';
    if (wasRunning) {
      if (record.resumable) {
        const { done, sent } = await this.steps.progress();
        // A step that was cut off is taken to have sent one request.
        record.requestsSent = Math.max(sent, record.requestsSent + done - record.done);
        record.done = done;
      }
      record.state = record.resumable ? 'paused' : 'failed';
      record.message = `The extension restarted. ${record.resumable ? 'Resume it to carry on.' : 'Its outcome is unknown.'}`;
      record.untold = record.caller.actor === 'agent';
    }
    if (wasRunning || record.untold) this.#setting.problems.watch('save a task', this.#settle());
  }

  /** The run exists from this very turn, so that a Stop can never fall between its approval and its start. */
  launch(by: Caller): Promise<void> {
    const { record, steps } = this;
    const { workspace } = this.#setting;
    const controllers = { abort: new AbortController(), pause: new AbortController() };
    const [signal, pause] = [controllers.abort.signal, controllers.pause.signal];
    Object.assign(record, { state: 'running', message: undefined, untold: false });
    const warrant: Warrant = {
      caller: { ...record.caller, callId: by.callId },
      tool: record.tool,
      permit: record.permit,
      binding: record.binding,
      signal,
      pause,
      onSent: () => {
        record.requestsSent++;
      },
      readOriginal: readAhead(workspace.traffic, record.exchangeIds),
      inBulk: true,
    };
    const job = createJob({
      record,
      steps,
      halted: AbortSignal.any([signal, pause]),
      rules: () => workspace.engagement.rules,
      onProgress: () => this.#setting.changed(),
    });
    const saved = this.#save();
    const work = saved.then(() => this.#setting.run(record, warrant, job));
    this.#follow({ ...controllers, digest: () => job.digest() }, work);
    return saved;
  }

  /** Takes over a call that is already under way. */
  adopt(work: Promise<Answer>, abort: AbortController): Promise<void> {
    this.#follow({ abort, pause: new AbortController() }, work);
    return this.#save();
  }

  /** Aborts at once. What can be resumed is paused, and no agent is woken to hear of it. */
  async stop(reason: Cancelled): Promise<void> {
    const run = this.#run;
    if (!run) return;
    const state = this.record.resumable && run.wanted?.state !== 'cancelled' ? 'paused' : 'cancelled';
    run.wanted = { state, quiet: true };
    run.abort.abort(reason);
    await run.ended;
  }

  async halt(state: 'paused' | 'cancelled', by: Caller): Promise<TaskInfo> {
    const { record } = this;
    const run = this.#run;
    const reason = new Cancelled(`It was ${state} by ${by.actor === 'tester' ? 'the tester' : 'a tool call'}.`);
    // An agent that is told of a pause tends to resume, which is not what whoever paused it wants.
    const quiet = state === 'paused' || by.sessionId === record.sessionId;
    if (run) {
      if (state === 'paused' && !record.resumable)
        throw new Error(`${record.id} is one slow call, and cannot be paused. Cancel it.`);
      run.wanted = { state, quiet };
      (state === 'paused' ? run.pause : run.abort).abort(reason);
      // After a pause, requests in flight are left to finish, however long they take.
      await within(1000, run.ended);
    } else if (record.state === 'paused' && state === 'cancelled') {
      Object.assign(record, { state, message: reason.message, untold: record.caller.actor === 'agent' && !quiet });
      await this.#settle();
    }
    return this.#run
      ? { ...this.info, message: 'It sends no more, and stops when the requests in flight end.' }
      : this.info;
  }

  async waitFor(caller: Caller, waitMs: number, signal: AbortSignal): Promise<TaskInfo> {
    const run = this.#run;
    if (run && waitMs > 0) {
      const own = caller.sessionId === this.record.sessionId ? 1 : 0;
      run.listeners += own;
      await within(waitMs, unlessAborted(run.ended, signal)).finally(() => (run.listeners -= own));
    }
    return this.#run ? { ...this.info, message: this.#run.digest?.() } : this.info;
  }

  #follow(controls: Pick<Run, 'abort' | 'pause' | 'digest'>, work: Promise<Answer>): void {
    const { record } = this;
    const end = async (state: TaskState, message: string): Promise<void> => {
      this.#run = undefined;
      const untold = record.caller.actor === 'agent' && !run.wanted?.quiet && run.listeners === 0;
      Object.assign(record, { state, message: this.#setting.workspace.secrets.lens.text(message), untold });
      await this.#settle();
    };
    const ended = work.then(
      (answer) =>
        end(
          run.wanted?.state === 'cancelled' ? 'cancelled' : 'done',
          typeof answer === 'string' ? answer : answer.text,
        ),
      (error: unknown) =>
        end(
          run.wanted?.state ?? (error instanceof NotNow && record.resumable ? 'paused' : 'failed'),
          [errorMessage(error), run.digest?.()].filter(Boolean).join('\n'),
        ),
    );
    const run: Run = { ...controls, ended: ended.catch(() => {}), listeners: 0 };
    this.#run = run;
    this.#setting.problems.watch('save a task', ended);
  }

  async #settle(): Promise<void> {
    await this.#save();
    if (!this.record.untold) return;
    await this.#setting.tell(this.record);
    this.record.untold = false;
    await this.#save();
  }

  async #save(): Promise<void> {
    const { secrets, db } = this.#setting.workspace;
    this.#setting.changed();
    await Promise.all([secrets.save(), db.write([{ store: 'tasks', put: this.record }])]);
  }
}
