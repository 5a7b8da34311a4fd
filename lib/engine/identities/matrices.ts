import type { MatrixSummary } from '../../core/identities/identities-api.ts';
import type { StoredMatrix } from '../../core/identities/stored.ts';
import type { EngagementDb } from '../../platform/storage/engagement-db.ts';
import type { State } from '../state.ts';

/** An engagement's access matrices. One that is filling in is read from memory, so that no row costs a write of all. */
export class Matrices {
  readonly #db: EngagementDb;
  readonly #state: State;
  readonly #filling = new Map<string, StoredMatrix>();

  constructor(db: EngagementDb, state: State) {
    this.#db = db;
    this.#state = state;
  }

  async list(): Promise<MatrixSummary[]> {
    return (await this.#db.read.getAll('matrices'))
      .toSorted((a, b) => b.startedAt - a.startedAt)
      .map(({ rows, ...rest }) => ({
        ...rest,
        endpoints: rows.length,
        flaws: rows.flatMap(({ cells }) => cells).filter((cell) => cell?.flaw).length,
      }));
  }

  async find(id: string): Promise<StoredMatrix | undefined> {
    return this.#filling.get(id) ?? this.#db.read.get('matrices', id);
  }

  show(matrix: StoredMatrix): void {
    this.#filling.set(matrix.id, matrix);
    this.#publish();
  }

  async save(matrix: StoredMatrix): Promise<void> {
    await this.#db.write([{ store: 'matrices', put: matrix }]);
    this.#filling.delete(matrix.id);
    this.#publish();
  }

  async delete(id: string): Promise<void> {
    await this.#db.write([{ store: 'matrices', delete: id }]);
    this.#filling.delete(id);
    this.#publish();
  }

  #publish(): void {
    this.#state.raiseSoon('matricesRevision');
  }
}
