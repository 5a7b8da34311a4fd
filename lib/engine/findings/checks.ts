import type { CustomCheck } from '../../core/checks/custom.ts';
import { PassiveScanner } from '../../core/checks/scanner.ts';
import type { Exchange } from '../../core/exchange.ts';
import type { Observation } from '../../core/findings/finding.ts';
import { Serial, sleep } from '../../core/waiting.ts';
import type { Problems } from '../problems.ts';
import type { Workspace } from '../workspace.ts';

const MOST_CUSTOM_CHECKS = 200;
const SLICE_MS = 20;
/** New traffic is checked in a lull, so as not to slow the page that it comes from; but never later than this. */
const LULL_MS = 300;
const LONGEST_DELAY_MS = 10_000;
const LIVE_CHECKS = 'run the passive checks';

export interface Scan {
  read: number;
  findingIds: Set<number>;
  /** Checks that broke, and why. */
  failures: ReadonlyMap<string, string>;
}

/** Runs the passive checks over in-scope traffic: as it arrives, and on demand. */
export class Checks {
  readonly #workspace: Workspace;
  readonly #problems: Problems;
  readonly #custom: Map<string, CustomCheck>;
  readonly #serial = new Serial();
  readonly #closed = new AbortController();
  /** Exchanges that were completed after they had been checked. */
  readonly #again = new Set<number>();
  #live: PassiveScanner | undefined;
  #waitingSince: number | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(custom: readonly CustomCheck[], workspace: Workspace, problems: Problems) {
    this.#custom = new Map(custom.map((check) => [check.id, check]));
    this.#workspace = workspace;
    this.#problems = problems;
  }

  get custom(): CustomCheck[] {
    return [...this.#custom.values()];
  }

  async save(check: CustomCheck): Promise<void> {
    if (!this.#custom.has(check.id) && this.#custom.size >= MOST_CUSTOM_CHECKS) {
      throw new Error(`An engagement can hold ${MOST_CUSTOM_CHECKS} custom checks. Delete one first.`);
    }
    await this.#workspace.db.write([{ store: 'checks', put: check }]);
    this.#custom.set(check.id, check);
    this.#checksChanged();
  }

  async delete(id: string): Promise<void> {
    if (!this.#custom.has(id)) throw new Error(`There is no custom check "${id}". list_checks shows them.`);
    await this.#workspace.db.write([{ store: 'checks', delete: id }]);
    this.#custom.delete(id);
    this.#checksChanged();
  }

  recheck(cause: Observation['cause'], original: Exchange, fresh: Exchange): ReturnType<PassiveScanner['recheck']> {
    // The scanner that has read the traffic knows, say, how the session cookie was set.
    return (this.#live ??= this.#scanner()).recheck(cause, original, fresh);
  }

  /** Oldest first, so that a finding's evidence is where its cause first showed. */
  scan(ids: Iterable<number>, signal: AbortSignal, onRead: (count: number) => void): Promise<Scan> {
    return this.#scan(this.#scanner(), ids, signal, onRead);
  }

  /** Imports are checked only on demand, and this records that all of them up to `id` have been. */
  checkedAllUpTo(id: number): Promise<void> {
    return this.#workspace.db.write([this.#workspace.counters.raise('checkedAll', id).write]);
  }

  isChecked({ id, source }: Pick<Exchange, 'id' | 'source'>): boolean {
    return (
      id <= this.#workspace.counters.get('checkedAll') ||
      (source !== 'import' && id <= this.#workspace.counters.get('checkedLive'))
    );
  }

  /** With an id, that exchange has changed. */
  arrived(id?: number): void {
    if (id !== undefined) this.#again.add(id);
    this.#waitingSince ??= Date.now();
    if (Date.now() - this.#waitingSince > LONGEST_DELAY_MS) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#problems.watch(LIVE_CHECKS, this.catchUp()), LULL_MS);
  }

  /** Resolves when all that has arrived is checked. */
  catchUp(): Promise<void> {
    clearTimeout(this.#timer);
    this.#waitingSince = undefined;
    const { signal } = this.#closed;
    return this.#serial.run(async () => {
      const { traffic, counters, db } = this.#workspace;
      const [from, last] = [counters.get('checkedLive'), traffic.nextId - 1];
      const ids = new Set(this.#again);
      this.#again.clear();
      for (let id = from + 1; id <= last; id++) if (traffic.summary(id)?.source !== 'import') ids.add(id);
      if (ids.size === 0 && last === from) return;
      try {
        const { failures } = await this.#scan((this.#live ??= this.#scanner()), ids, signal, () => {});
        for (const [id, why] of failures)
          this.#problems.raise(`check ${id}`, `The check ${id} broke on some traffic: ${why}`);
        if (failures.size > 0) this.#live = undefined;
        await db.write([counters.raise('checkedLive', last).write]);
        this.#problems.clear(LIVE_CHECKS);
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    });
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#closed.abort();
  }

  async #scan(
    scanner: PassiveScanner,
    ids: Iterable<number>,
    signal: AbortSignal,
    onRead: (count: number) => void,
  ): Promise<Scan> {
    const { traffic, findings } = this.#workspace;
    const scan = { read: 0, findingIds: new Set<number>(), failures: scanner.failures };
    const seen: Observation[] = [];
    const store = async (): Promise<void> => {
      for (const id of await findings.observe('passive check', seen.splice(0))) scan.findingIds.add(id);
      onRead(scan.read);
    };
    let sliceEnd = performance.now() + SLICE_MS;
    for await (const exchange of traffic.read(ids)) {
      if (this.#workspace.scope.includes(exchange.request.url)) seen.push(...scanner.inspect(exchange));
      scan.read++;
      if (performance.now() < sliceEnd) continue;
      await Promise.all([store(), sleep(0, signal)]);
      sliceEnd = performance.now() + SLICE_MS;
    }
    await store();
    return scan;
  }

  #scanner(): PassiveScanner {
    return new PassiveScanner(this.custom, this.#workspace.secrets.lens);
  }

  #checksChanged(): void {
    this.#live = undefined;
    this.#workspace.findings.publish();
  }
}
