import type { Permit } from '../../core/approval.ts';
import type { Cancelled } from '../../core/errors.ts';
import type { TaskInfo, TaskRecord, TaskResult } from '../../core/task.ts';
import type { Page, Range } from '../../core/worker-api.ts';
import type { Answer, Plan, Tasks } from '../../tools/handler.ts';
import type { Application } from '../dispatch/gate.ts';
import type { Warrant } from '../egress/egress.ts';
import type { Reporting } from '../problems.ts';
import type { Workspace } from '../workspace.ts';
import { DERIVED_ORDERS, planResumption } from './resumption.ts';
import { Task, type TaskSetting } from './task.ts';

export interface TaskHooks extends Pick<TaskSetting, 'run' | 'tell'> {
  /** Throws if the tool may not run now. */
  check(tool: string): void;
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
    for (const record of records.toSorted((a, b) => Number(a.id.slice(1)) - Number(b.id.slice(1))))
      await this.#track(record).restore();
    this.#publish();
  }

  async start(application: Application, permit: Permit): Promise<string> {
    const task = this.#create(application, permit, true);
    await task.launch(application.caller);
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
    await task.adopt(work, abort);
    return task.record.id;
  }

  /** For an adopted call, which has no steps to count. */
  progress(id: string, done: number, total: number): void {
    Object.assign(this.#require(id).record, { done, total });
    this.#publish();
  }

  async stopAll(reason: Cancelled, onlySession?: string): Promise<void> {
    const tasks = this.#tasks.values().filter(({ record }) => (onlySession ?? record.sessionId) === record.sessionId);
    await Promise.all(tasks.map((task) => task.stop(reason)));
  }

  results(id: string, range: Range): Promise<Page<TaskResult>> {
    return this.#require(id).steps.page(range);
  }

  resumption(id: string): Promise<Plan> {
    const { record, steps } = this.#requirePaused(id);
    return planResumption(record, steps, this.#workspace);
  }

  controls({ caller, permit, signal }: Warrant): Tasks {
    return {
      list: () => this.#list(),
      get: (id, waitMs) => this.#require(id).waitFor(caller, waitMs, signal),
      results: async (id, range) => {
        const { total, rows } = await this.results(id, range);
        return { total, rows: rows.map(({ data: _, ...row }) => this.#asScoped(row)) };
      },
      pause: (id) => this.#require(id).halt('paused', caller),
      cancel: (id) => this.#require(id).halt('cancelled', caller),
      resume: async (id) => {
        const task = this.#requirePaused(id);
        task.record.permit = permit;
        await task.launch(caller);
        return task.info;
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
      orders: tool in DERIVED_ORDERS ? [] : orders,
      binding,
      hosts,
      permit,
      stretch,
      resumable,
      untold: false,
    });
  }

  #track(record: TaskRecord): Task {
    const task = new Task(record, {
      ...this.#hooks,
      workspace: this.#workspace,
      problems: this.#reporting.problems,
      changed: () => this.#publish(),
    });
    this.#tasks.set(record.id, task);
    return task;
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
    return Array.from(this.#tasks.values(), ({ info }) => info).toReversed();
  }

  #publish(): void {
    this.#reporting.state.setSoon(this, () => ({ tasks: this.#list() }));
  }
}
