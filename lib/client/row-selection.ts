import { batch, signal } from '@preact/signals';
import type { Listing, WorkbenchApi } from '../core/workbench-api.ts';

/** `extend` takes the stretch from the last plain choice, and `pass` moves the cursor without selecting. */
export type Choice = 'only' | 'toggle' | 'extend' | 'pass';

export function choiceFor(event: MouseEvent | KeyboardEvent): Choice {
  if (event.shiftKey) return 'extend';
  if (!event.ctrlKey && !event.metaKey) return 'only';
  return event.type === 'keydown' ? 'pass' : 'toggle';
}

type Rows = Pick<WorkbenchApi, 'findTrafficRow' | 'listTrafficIds'>;

/** The selected exchanges of one listing. They are held by id, since rows move as traffic arrives. */
export class RowSelection {
  readonly ids = signal<ReadonlySet<number>>(new Set());
  readonly cursor = signal<number>();
  readonly #rows: Rows;
  readonly #listing: Listing;
  #anchor: number | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(rows: Rows, listing: Listing) {
    this.#rows = rows;
    this.#listing = listing;
  }

  choose(id: number, choice: Choice): Promise<void> {
    return this.#inTurn(() => this.#choose(id, choice));
  }

  /** `step` is given the cursor's row, or -1. Resolves to the row that was reached, if there is one. */
  move(step: (index: number) => number, choice: Choice): Promise<{ index: number; id: number } | undefined> {
    return this.#inTurn(async () => {
      const index = step(await this.#rowOf(this.cursor.value));
      const [id] = await this.#rows.listTrafficIds(this.#listing, { offset: index, limit: 1 });
      if (id === undefined) return undefined;
      await this.#choose(id, choice);
      return { index, id };
    });
  }

  selectAll(): Promise<void> {
    return this.#inTurn(async () => {
      this.ids.value = new Set(await this.#rows.listTrafficIds(this.#listing, { offset: 0, limit: Infinity }));
    });
  }

  /** The cursor's exchange, once the keys before this one have taken effect. */
  settled(): Promise<number | undefined> {
    return this.#inTurn(async () => this.cursor.value);
  }

  clear(): void {
    this.ids.value = new Set();
  }

  async #choose(id: number, choice: Choice): Promise<void> {
    let ids = this.ids.value;
    if (choice === 'only') ids = new Set([id]);
    if (choice === 'toggle') ids = ids.symmetricDifference(new Set([id]));
    if (choice === 'extend') ids = new Set(await this.#stretch((this.#anchor ??= id), id));
    if (choice === 'only' || choice === 'toggle') this.#anchor = id;
    batch(() => {
      this.ids.value = ids;
      this.cursor.value = id;
    });
  }

  async #stretch(from: number, to: number): Promise<number[]> {
    const ends = await Promise.all([this.#rowOf(from), this.#rowOf(to)]);
    if (ends.includes(-1)) return [to];
    const offset = Math.min(...ends);
    return this.#rows.listTrafficIds(this.#listing, { offset, limit: Math.max(...ends) - offset + 1 });
  }

  async #rowOf(id: number | undefined): Promise<number> {
    return id === undefined ? -1 : this.#rows.findTrafficRow(this.#listing, id);
  }

  /** Each key starts from where the one before it ended, however slowly the worker answers. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }
}
