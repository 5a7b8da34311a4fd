import { errorMessage } from '../core/errors.ts';
import type { NewExchange, StreamMessage } from '../core/exchange.ts';
import { weigh } from '../core/traffic/history.ts';
import type { TrafficRecord, TrafficStore } from '../core/traffic/store.ts';
import { sleep } from '../core/waiting.ts';
import type { Reporting } from './problems.ts';
import type { SecretStore } from './secret-store.ts';

const RETRY_MS = 2000;
const MOST_HELD_BYTES = 128 * 1024 * 1024;
const RECORD_OVERHEAD_BYTES = 2048;

/** Its secrets are known. */
export type Learnt = TrafficRecord & { isLearnt: true };

const heldSize = (exchange: NewExchange): number => weigh(exchange) + RECORD_OVERHEAD_BYTES;

/** The one way into the traffic store. Secrets are learnt first, and what cannot be written yet is held and retried. */
export class History {
  /** Told of an exchange that was completed after it had been stored. */
  onReplaced: (id: number) => void = () => {};
  readonly #store: TrafficStore;
  readonly #secrets: SecretStore;
  readonly #reporting: Reporting;
  readonly #closed = new AbortController();
  readonly #held = { records: 0, bytes: 0 };
  #lost = 0;

  constructor(store: TrafficStore, secrets: SecretStore, reporting: Reporting) {
    this.#store = store;
    this.#secrets = secrets;
    this.#reporting = reporting;
  }

  async add(exchange: NewExchange, isGenerated = false): Promise<number> {
    this.#secrets.vault.learn(exchange, isGenerated);
    const [id = 0] = await this.#write(heldSize(exchange), () => this.#store.add([exchange]));
    return id;
  }

  learn(records: readonly TrafficRecord[]): Learnt[] {
    const { vault } = this.#secrets;
    return records.map((record) => {
      const { exchange, messages = [] } = record;
      vault.learn(exchange);
      for (const message of messages) vault.learnStreamMessage(exchange.request.url, message);
      return Object.assign(record, { isLearnt: true } as const);
    });
  }

  /** For a source that can be read again, so a failure is thrown and nothing is held. */
  async load(records: readonly Learnt[]): Promise<void> {
    await this.#secrets.save();
    await this.#store.load(records);
    this.publish();
  }

  async replace(id: number, exchange: NewExchange): Promise<void> {
    this.#secrets.vault.learn(exchange);
    await this.#write(heldSize(exchange), () => this.#store.replace(id, exchange));
    this.onReplaced(id);
  }

  get isHolding(): boolean {
    return this.#held.records > 0;
  }

  addStreamMessages(id: number, url: string, messages: readonly StreamMessage[]): Promise<void> {
    for (const message of messages) this.#secrets.vault.learnStreamMessage(url, message);
    const bytes = messages.reduce((sum, { body }) => sum + body.bytes.length, RECORD_OVERHEAD_BYTES);
    return this.#write(bytes, () => this.#store.addStreamMessages(id, messages));
  }

  publish(): void {
    const { state } = this.#reporting;
    state.setSoon(this, () => ({
      exchangeCount: this.#store.count,
      trafficRevision: state.current.trafficRevision + 1,
    }));
  }

  close(): void {
    this.#closed.abort(new Error('the engagement was closed'));
  }

  async #write<T>(bytes: number, write: () => Promise<T>): Promise<T> {
    const attempt = async (): Promise<T> => {
      await this.#secrets.save();
      const result = await write();
      this.publish();
      return result;
    };
    try {
      return await attempt();
    } catch (error) {
      return this.#hold(bytes, attempt, error).catch((cause: unknown) => {
        this.#reporting.problems.raise(
          'lost',
          `${++this.#lost} records could not be stored, and are lost: ${errorMessage(cause)}`,
        );
        throw cause;
      });
    }
  }

  async #hold<T>(bytes: number, attempt: () => Promise<T>, firstError: unknown): Promise<T> {
    const isFull = (error: unknown): boolean =>
      error instanceof DOMException && /Quota|Unknown|Data|Abort/.test(error.name);
    if (!isFull(firstError) || this.#held.bytes + bytes > MOST_HELD_BYTES) throw firstError;
    this.#countHeld(1, bytes);
    try {
      for (;;) {
        await sleep(RETRY_MS, this.#closed.signal);
        try {
          return await attempt();
        } catch (error) {
          if (!isFull(error)) throw error;
        }
      }
    } finally {
      this.#countHeld(-1, -bytes);
    }
  }

  #countHeld(records: number, bytes: number): void {
    const { problems } = this.#reporting;
    this.#held.records += records;
    this.#held.bytes += bytes;
    if (this.#held.records === 0) return problems.clear('storage');
    const waiting = `${this.#held.records} waiting in memory will be stored as soon as there is room`;
    problems.raise('storage', `Storage is full. Free some disk space or delete an old engagement: ${waiting}.`);
  }
}
