import { Churn } from '../../core/traffic/churn.ts';

const BATCH_BYTES = 2.5 * 1024 * 1024;
/** Roughly what an item's objects take beyond its bytes. */
const ITEM_BYTES = 1024;

/** Gathers items into batches, and lets the next one be read while the last is being written. */
export class BatchWriter<Item> {
  /** How many items are committed. */
  written = 0;
  readonly #write: (items: Item[]) => Promise<void>;
  readonly #churn = new Churn();
  #items: Item[] = [];
  #bytes = 0;
  #writing = Promise.resolve();

  constructor(write: (items: Item[]) => Promise<void>) {
    this.#write = write;
  }

  /** These go in one batch. */
  async add(items: readonly Item[], bytes: number): Promise<void> {
    for (const item of items) this.#items.push(item);
    this.#bytes += bytes + items.length * ITEM_BYTES;
    if (this.#bytes >= BATCH_BYTES) await this.#start();
  }

  async finish(): Promise<void> {
    await this.#start();
    await this.#writing;
  }

  /** Waits for the batch that is being written, and starts no other. */
  async abandon(): Promise<void> {
    await this.#writing.catch(() => {});
  }

  async #start(): Promise<void> {
    await this.#writing;
    const items = this.#items;
    this.#churn.count(this.#bytes);
    [this.#items, this.#bytes] = [[], 0];
    if (items.length === 0) return;
    this.#writing = this.#write(items).then(() => void (this.written += items.length));
    // A failure is thrown by the next call.
    this.#writing.catch(() => {});
  }
}
