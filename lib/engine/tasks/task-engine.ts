import type { Caller, Permit } from '../../core/approval.ts';
import { Cancelled, errorMessage, NotNow } from '../../core/errors.ts';
import type { TaskInfo, TaskRecord, TaskResult, TaskState } from '../../core/task.ts';
import { unlessAborted, within } from '../../core/waiting.ts';
import type { Page, Range } from '../../core/worker-api.ts';
import type { Answer, Job, Plan, Tasks } from '../../tools/handler.ts';
import type { Application } from '../dispatch/gate.ts';
import type { Warrant } from '../egress/egress.ts';
import { readAhead } from '../egress/read-ahead.ts';
import type { Reporting } from '../problems.ts';
import type { Workspace } from '../workspace.ts';
import { createJob } from './job.ts';
import { planResumption } from './resumption.ts';
import { StepLog } from './step-log.ts';

export interface TaskHooks {
  /** Throws if the tool may not run now. */
  check(tool: string): void;
  run(record: TaskRecord, warrant: Warrant, job: Job): Promise<Answer>;
  /** Gives word to the agent whose task has stopped. */
  tell(record: TaskRecord): Promise<void>;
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

interface Task {
  record: TaskRecord;
  steps: StepLog;
  run?: Run;
}

function info({
  id,
  tool,
  sessionId,
  summary,
  state,
  message,
  done,
  total,
  requestsSent,
  startedAt,
}: TaskRecord): TaskInfo {
  return { id, tool, sessionId, summary, state, message, done, total, requestsSent, startedAt };
}

/** Runs background calls, and windowed ones that outlast their window. */
export class TaskEngine {
  readonly #workspace: Workspace;
  readonly #reporting: Reporting;
  readonly #hooks: TaskHooks;
  readonly #tasks = new Map<string, Task>();

  constructor(workspace: Workspace, reporting: Reporting, hooks: TaskHooks) {
    this.#workspace = workspace;
    this.#reporting = reporting;
    this.#hooks = hooks;
  }

  async restore(): Promise<void> {
    const records = await this.#workspace.db.read.getAll('tasks');
    for (const record of records.toSorted((a, b) => Number(a.id.slice(1)) - Number(b.id.slice(1)))) {
      const task = this.#track(record);
      if (record.state === 'running') {
        const sinceSaved = record.resumable ? (await task.steps.count()) - record.done : 0;
        record.done += sinceSaved;
        record.requestsSent += sinceSaved;
        record.state = record.resumable ? 'paused' : 'failed';
        record.message = `The extension restarted. ${record.resumable ? 'Resume it to carry on.' : 'Its outcome is unknown.'}`;
        record.untold = record.caller.actor === 'agent';
        this.#reporting.problems.watch('save a task', this.#settle(record));
      } else if (record.untold) this.#reporting.problems.watch('save a task', this.#settle(record));
    }
    this.#publish();
  }

  async start(application: Application, permit: Permit): Promise<string> {
    const task = this.#create(application, permit, true);
    await this.#launch(task, application.caller);
    return task.record.id;
  }

  async adopt(
    application: Application,
    permit: Permit,
    work: Promise<Answer>,
    abort: AbortController,
  ): Promise<string> {
    const task = this.#create(application, permit, false);
    task.record.requestsSent = application.review.requestCount - permit.requestsLeft;
    this.#follow(task, { abort, pause: new AbortController() }, work);
    await this.#save(task.record);
    return task.record.id;
  }

  /** For an adopted call, which has no steps to count. */
  progress(id: string, done: number, total: number): void {
    Object.assign(this.#require(id).record, { done, total });
    this.#publish();
  }

  /** Aborts at once. What can be resumed is paused, and no agent is woken to hear of it. */
  async stopAll(reason: Cancelled, onlySession?: string): Promise<void> {
    await Promise.all(
      [...this.#tasks.values()]
        .filter(({ record }) => (onlySession ?? record.sessionId) === record.sessionId)
        .map(({ record, run }) => {
          if (run)
            run.wanted = {
              state: record.resumable && run.wanted?.state !== 'cancelled' ? 'paused' : 'cancelled',
              quiet: true,
            };
          run?.abort.abort(reason);
          return run?.ended ?? Promise.resolve();
        }),
    );
  }

  results(id: string, range: Range): Promise<Page<TaskResult>> {
    return this.#require(id).steps.page(range);
  }

  resumption(id: string): Promise<Plan> {
    const { record, steps } = this.#requirePaused(id);
    return planResumption(record, steps);
  }

  controls({ caller, permit, signal }: Warrant): Tasks {
    return {
      list: () => this.#list(),
      get: (id, waitMs) => this.#await(this.#require(id), caller, waitMs, signal),
      results: async (id, range) => {
        const { total, rows } = await this.results(id, range);
        return { total, rows: rows.map(({ data: _, ...row }) => this.#asScoped(row)) };
      },
      pause: (id) => this.#halt(this.#require(id), 'paused', caller),
      cancel: (id) => this.#halt(this.#require(id), 'cancelled', caller),
      resume: async (id) => {
        const task = this.#requirePaused(id);
        task.record.permit = permit;
        await this.#launch(task, caller);
        return info(task.record);
      },
    };
  }

  #create({ caller, tool, args, review }: Application, permit: Permit, resumable: boolean): Task {
    const { summary, hosts, requestCount: stretch } = review;
    const { exchangeIds = [], orders = [], binding } = review.plan;
    const progress = {
      state: 'running',
      done: 0,
      total: exchangeIds.length,
      requestsSent: 0,
      startedAt: Date.now(),
    } as const;
    const about = { id: `T${this.#tasks.size + 1}`, tool, sessionId: caller.sessionId, summary, caller, args };
    return this.#track({
      ...about,
      ...progress,
      exchangeIds,
      orders,
      binding,
      hosts,
      permit,
      stretch,
      resumable,
      untold: false,
    });
  }

  #track(record: TaskRecord): Task {
    const task = { record, steps: new StepLog(this.#workspace.db, record.id) };
    this.#tasks.set(record.id, task);
    return task;
  }

  /** The run exists from this very turn, so that a Stop can never fall between its approval and its start. */
  #launch(task: Task, by: Caller): Promise<void> {
    const { record, steps } = task;
    const controllers = { abort: new AbortController(), pause: new AbortController() };
    const [signal, pause] = [controllers.abort.signal, controllers.pause.signal];
    Object.assign(record, { state: 'running', message: undefined, untold: false });
    const onSent = (): void => {
      record.requestsSent++;
    };
    const caller = { ...record.caller, callId: by.callId };
    const readOriginal = readAhead(this.#workspace.traffic, record.exchangeIds);
    const warrant = {
      caller,
      tool: record.tool,
      permit: record.permit,
      binding: record.binding,
      signal,
      pause,
      onSent,
      readOriginal,
      inBulk: true,
    };
    const job = createJob({
      record,
      steps,
      halted: AbortSignal.any([signal, pause]),
      rules: () => this.#workspace.engagement.rules,
      onProgress: () => this.#publish(),
    });
    const saved = this.#save(record);
    this.#follow(
      task,
      { ...controllers, digest: () => job.digest() },
      saved.then(() => this.#hooks.run(record, warrant, job)),
    );
    return saved;
  }

  #follow(task: Task, controllers: Pick<Run, 'abort' | 'pause' | 'digest'>, work: Promise<Answer>): void {
    const end = async (state: TaskState, message: string): Promise<void> => {
      task.run = undefined;
      const untold = task.record.caller.actor === 'agent' && !run.wanted?.quiet && run.listeners === 0;
      Object.assign(task.record, { state, message: this.#workspace.secrets.lens.text(message), untold });
      await this.#settle(task.record);
    };
    const ended = work.then(
      (answer) =>
        end(
          run.wanted?.state === 'cancelled' ? 'cancelled' : 'done',
          typeof answer === 'string' ? answer : answer.text,
        ),
      (error: unknown) =>
        end(
          run.wanted?.state ?? (error instanceof NotNow && task.record.resumable ? 'paused' : 'failed'),
          [errorMessage(error), run.digest?.()].filter(Boolean).join('\n'),
        ),
    );
    const run: Run = { ...controllers, ended: ended.catch(() => {}), listeners: 0 };
    task.run = run;
    this.#reporting.problems.watch('save a task', ended);
  }

  async #halt(task: Task, state: 'paused' | 'cancelled', by: Caller): Promise<TaskInfo> {
    const { record, run } = task;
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
      await this.#settle(
        Object.assign(record, { state, message: reason.message, untold: record.caller.actor === 'agent' && !quiet }),
      );
    }
    return task.run
      ? { ...info(record), message: 'It sends no more, and stops when the requests in flight end.' }
      : info(record);
  }

  async #await({ record, run }: Task, caller: Caller, waitMs: number, signal: AbortSignal): Promise<TaskInfo> {
    if (run && waitMs > 0) {
      const own = caller.sessionId === record.sessionId ? 1 : 0;
      run.listeners += own;
      await within(waitMs, unlessAborted(run.ended, signal)).finally(() => (run.listeners -= own));
    }
    return record.state === 'running' ? { ...info(record), message: run?.digest?.() } : info(record);
  }

  async #settle(record: TaskRecord): Promise<void> {
    await this.#save(record);
    if (!record.untold) return;
    await this.#hooks.tell(record);
    record.untold = false;
    await this.#save(record);
  }

  async #save(record: TaskRecord): Promise<void> {
    this.#publish();
    await Promise.all([this.#workspace.secrets.save(), this.#workspace.db.write([{ store: 'tasks', put: record }])]);
  }

  #asScoped(result: TaskResult): TaskResult {
    const { traffic, scope } = this.#workspace;
    if (result.exchangeId === undefined || scope.includes(traffic.summary(result.exchangeId)?.url ?? '')) return result;
    return { ...result, text: `#${result.exchangeId} is out of scope now, or was erased.` };
  }

  #requirePaused(id: string): Task {
    const task = this.#require(id);
    const { state, tool } = task.record;
    if (state !== 'paused') throw new Error(`${task.record.id} is ${state}. Only a paused task can be resumed.`);
    this.#hooks.check(tool);
    return task;
  }

  #require(id: string): Task {
    const task = this.#tasks.get(`T${id.trim().replace(/^t/i, '')}`);
    if (!task) throw new Error(`There is no task ${id}. list_tasks shows them.`);
    return task;
  }

  #list(): TaskInfo[] {
    return Array.from(this.#tasks.values(), ({ record }) => info(record)).toReversed();
  }

  #publish(): void {
    this.#reporting.state.setSoon(this, () => ({ tasks: this.#list() }));
  }
}
