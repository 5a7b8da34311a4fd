import type { EngagementDb, Write } from '../../platform/storage/engagement-db.ts';

export type CounterName = 'finding' | 'note' | 'checkedLive' | 'checkedAll';

/** Numbers that only go up, and are stored in the same transaction as whatever they count. */
export class Counters {
  readonly #values: Map<string, number>;

  private constructor(values: Map<string, number>) {
    this.#values = values;
  }

  static async open(db: EngagementDb): Promise<Counters> {
    return new Counters(new Map((await db.read.getAll('counters')).map(({ name, value }) => [name, value])));
  }

  get(name: CounterName): number {
    return this.#values.get(name) ?? 0;
  }

  raise(name: CounterName, to = this.get(name) + 1): { value: number; write: Write } {
    const value = Math.max(to, this.get(name));
    this.#values.set(name, value);
    return { value, write: { store: 'counters', put: { name, value } } };
  }
}
