import { type AuditEntry, type AuditFilter, type Author, matchesAudit } from '../core/audit.ts';
import { errorMessage, NotNow } from '../core/errors.ts';
import type { Page, Range } from '../core/worker-api.ts';
import { type EngagementDb, keysBetween, type Write } from '../platform/storage/engagement-db.ts';
import type { State } from './state.ts';

const SCAN_ROWS = 2000;

const isOpen = ({ outcome }: AuditEntry): boolean => outcome === 'asking' || outcome === 'running';

/** Also the record that makes calls run at most once. Entries are numbered from 1 and never removed. */
export class AuditLog {
  readonly #db: EngagementDb;
  readonly #state: State;
  readonly #open = new Set<number>();
  /** The entries up to this one were written by earlier workers. */
  readonly #inherited: number;
  #lastId: number;
  /** Nearly every call is new, and once the stored ids have been read in, that takes no look at the disk. */
  readonly #callIds = new Set<string>();
  #storedCallIds: 'unread' | 'reading' | 'read' = 'unread';
  /** The last filter's matches among the entries that can no longer change. */
  #settled = { filter: '', upTo: 0, ids: [] as number[] };

  private constructor(db: EngagementDb, state: State, lastId: number) {
    this.#db = db;
    this.#state = state;
    this.#lastId = lastId;
    this.#inherited = lastId;
  }

  static async open(db: EngagementDb, state: State): Promise<AuditLog> {
    return new AuditLog(db, state, await db.lastAuditId());
  }

  /** What cannot be logged must not happen, so a failure here denies it. */
  async add(fields: Omit<AuditEntry, 'id' | 'at'>): Promise<AuditEntry> {
    const entry = { ...fields, id: ++this.#lastId, at: Date.now() };
    const { kind, callId, id } = entry;
    if (kind === 'call' && callId) this.#callIds.add(callId);
    return this.#put(entry, kind === 'call' && callId ? [{ store: 'calls', put: { callId, auditId: id } }] : []);
  }

  /** For a change that has been made. `detail` must be masked. */
  async addSetting(detail: string, author: Author = { actor: 'tester' }): Promise<void> {
    await this.add({ kind: 'setting', ...author, detail, outcome: 'done' });
  }

  update(entry: AuditEntry, changes: Partial<AuditEntry>): Promise<AuditEntry> {
    return this.#put({ ...entry, ...changes }, []);
  }

  async findCall(callId: string): Promise<AuditEntry | undefined> {
    if (this.#storedCallIds === 'read' && !this.#callIds.has(callId)) return undefined;
    const call = await this.#db.read.get('calls', callId);
    // If this fails, every call goes on looking at the disk.
    if (this.#storedCallIds === 'unread') this.#readCallIds().catch(() => {});
    const entry = call && (await this.#db.read.get('audit', call.auditId));
    // A call that was cut off while it asked never ran, so a second delivery asks afresh.
    return entry?.outcome === 'asking' ? undefined : entry;
  }

  async search(filter: AuditFilter, { offset, limit }: Range): Promise<Page<AuditEntry>> {
    const filtered = Object.values(filter).some((value) => value !== undefined && value !== '');
    const ids = filtered ? await this.#matchingIds(filter) : undefined;
    const total = ids?.length ?? this.#lastId;
    const places = Array.from(
      { length: Math.max(0, Math.min(limit, total - offset)) },
      (_, row) => total - offset - row,
    );
    const rows = await Promise.all(places.map((place) => this.#db.read.get('audit', ids?.[place - 1] ?? place)));
    return { total, rows: rows.filter((row) => row !== undefined).map((row) => this.#asKnown(row)) };
  }

  /** Oldest first. */
  async *scan(filter: AuditFilter, after = 0): AsyncGenerator<AuditEntry> {
    for (let first = after + 1; first <= this.#lastId; first += SCAN_ROWS) {
      const entries = await this.#db.read.getAll('audit', keysBetween(first, first + SCAN_ROWS - 1));
      yield* entries.map((entry) => this.#asKnown(entry)).filter((entry) => matchesAudit(entry, filter));
    }
  }

  async #readCallIds(): Promise<void> {
    this.#storedCallIds = 'reading';
    for (const callId of await this.#db.read.getAllKeys('calls')) this.#callIds.add(callId);
    this.#storedCallIds = 'read';
  }

  async #matchingIds(filter: AuditFilter): Promise<number[]> {
    const key = JSON.stringify(filter);
    const known = this.#settled.filter === key ? this.#settled : { upTo: 0, ids: [] };
    const upTo = Math.min(this.#lastId + 1, ...this.#open) - 1;
    const ids = [...known.ids];
    for await (const { id } of this.scan(filter, known.upTo)) ids.push(id);
    this.#settled = { filter: key, upTo, ids: ids.filter((id) => id <= upTo) };
    return ids;
  }

  /** An entry that an earlier worker left open will never be completed. */
  #asKnown(entry: AuditEntry): AuditEntry {
    if (entry.id > this.#inherited || !isOpen(entry)) return entry;
    return entry.outcome === 'running'
      ? { ...entry, outcome: 'unknown', result: 'The extension restarted before this finished.' }
      : { ...entry, outcome: 'cancelled', result: 'The extension restarted before the tester answered. Nothing ran.' };
  }

  async #put(entry: AuditEntry, beside: readonly Write[]): Promise<AuditEntry> {
    const auditId = entry.id;
    this.#open.add(auditId);
    try {
      await this.#db.write([{ store: 'audit', put: entry }, ...beside]);
    } catch (cause) {
      this.#open.delete(auditId);
      throw new NotNow(`The audit log cannot be written (${errorMessage(cause)}). The tester must free some storage.`, {
        cause,
      });
    }
    if (!isOpen(entry)) this.#open.delete(auditId);
    this.#state.raiseSoon('auditRevision');
    return entry;
  }
}
