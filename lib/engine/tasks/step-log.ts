import type { TaskResult, TaskStep } from '../../core/task.ts';
import type { Page, Range } from '../../core/worker-api.ts';
import { type EngagementDb, keysBetween } from '../../platform/storage/engagement-db.ts';

const CUT_OFF = {
  text: 'Outcome unknown: the extension restarted during this step. It is not run again.',
  group: 'unknown',
};

const toResult = ({ index, result = CUT_OFF }: TaskStep): TaskResult => ({ index, ...result });

/** One task's steps on disk. */
export class StepLog {
  readonly #db: EngagementDb;
  readonly #taskId: string;
  /** Steps that this worker is running. Any other without a result was cut off. */
  readonly #underWay = new Set<number>();

  constructor(db: EngagementDb, taskId: string) {
    this.#db = db;
    this.#taskId = taskId;
  }

  async begin(index: number): Promise<void> {
    this.#underWay.add(index);
    await this.#db.write([{ store: 'steps', put: { taskId: this.#taskId, index } }]);
  }

  /** With no result, the step sent nothing and can be run later. */
  async end(index: number, result: TaskStep['result'], sentByThen: number): Promise<void> {
    const taskId = this.#taskId;
    try {
      await this.#db.write([
        result
          ? { store: 'steps', put: { taskId, index, result, sentByThen } }
          : { store: 'steps', delete: [taskId, index] },
      ]);
    } finally {
      this.#underWay.delete(index);
    }
  }

  async count(): Promise<number> {
    return Math.max(0, (await this.#db.read.count('steps', this.#range())) - this.#underWay.size);
  }

  /** What a worker that was killed had done. */
  async progress(): Promise<{ done: number; sent: number }> {
    const steps = await this.#db.read.getAll('steps', this.#range());
    return { done: steps.length, sent: steps.reduce((most, { sentByThen = 0 }) => Math.max(most, sentByThen), 0) };
  }

  async results(most?: number): Promise<TaskResult[]> {
    const wasUnderWay = new Set(this.#underWay);
    const steps = await this.#db.read.getAll('steps', this.#range(), most && most + wasUnderWay.size);
    return steps
      .filter(({ index, result }) => result ?? !(wasUnderWay.has(index) || this.#underWay.has(index)))
      .map(toResult);
  }

  async page({ offset, limit }: Range): Promise<Page<TaskResult>> {
    const [total, results] = await Promise.all([this.count(), this.results(offset + limit)]);
    return { total, rows: results.slice(offset, offset + limit) };
  }

  #range(): IDBKeyRange {
    return keysBetween([this.#taskId, 0], [this.#taskId, Infinity]);
  }
}
