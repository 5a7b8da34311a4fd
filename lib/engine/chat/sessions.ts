import type { ChatSession } from '../../core/chat.ts';
import { Denied } from '../../core/errors.ts';
import type { ProfileDb, SessionRecord } from '../../platform/storage/profile-db.ts';
import type { SessionInfo } from '../../protocol/sessions.ts';
import type { State } from '../state.ts';

/** This browser's chat sessions, and the engagement that each is bound to. */
export class Sessions {
  readonly #db: ProfileDb;
  readonly #state: State;
  readonly #engagementId: () => string;
  readonly #records = new Map<string, SessionRecord>();
  readonly #running = new Set<string>();
  readonly #elsewhere = new Set<string>();

  constructor(db: ProfileDb, state: State, engagementId: () => string) {
    this.#db = db;
    this.#state = state;
    this.#engagementId = engagementId;
  }

  async restore(): Promise<void> {
    for (const record of await this.#db.getAll('sessions')) this.#records.set(record.id, record);
  }

  has(id: string): boolean {
    return this.#records.has(id);
  }

  get(id: string): SessionRecord | undefined {
    return this.#records.get(id);
  }

  of(engagementId: string): SessionRecord[] {
    return [...this.#records.values()].filter((record) => record.engagementId === engagementId);
  }

  /** Those of any engagement that the server is running in this browser. */
  runningHere(): string[] {
    return [...this.#running.difference(this.#elsewhere)].filter((id) => this.has(id) && !this.get(id)?.outside);
  }

  /** A session belongs to the engagement that was open when it was first seen, and works in no other. */
  async bind(id: string, outside = false): Promise<SessionRecord> {
    const engagementId = this.#engagementId();
    const record =
      this.#records.get(id) ??
      (await this.put({
        id,
        engagementId,
        title: '',
        archived: false,
        updatedAt: Date.now(),
        ...(outside && { outside }),
      }));
    if (record.engagementId === engagementId) return record;
    throw new Denied(
      'This session belongs to another engagement than the one that is open. The tester must switch to it.',
    );
  }

  async change(id: string, changes: Partial<Pick<SessionRecord, 'title' | 'archived' | 'updatedAt'>>): Promise<void> {
    const record = this.#records.get(id);
    if (record) await this.put({ ...record, ...changes });
  }

  setRunning(id: string, running: boolean): void {
    if (running) this.#running.add(id);
    else this.#running.delete(id);
    this.publish();
  }

  setElsewhere(id: string, elsewhere: boolean): void {
    if (elsewhere) this.#elsewhere.add(id);
    else this.#elsewhere.delete(id);
    this.publish();
  }

  isElsewhere(id: string): boolean {
    return this.#elsewhere.has(id);
  }

  /** Takes in what the server knows of one of our sessions. */
  async adopt({ id, title, archived, updatedAt, running }: SessionInfo): Promise<void> {
    const record = this.#records.get(id);
    if (!record || record.outside) return;
    if (running !== this.#running.has(id)) this.setRunning(id, running);
    if (record.title !== title || record.archived !== archived) await this.change(id, { title, archived, updatedAt });
  }

  async forget(matches: (record: SessionRecord) => boolean): Promise<void> {
    for (const record of this.#records.values().filter(matches).toArray()) {
      await this.#db.delete('sessions', record.id);
      this.#records.delete(record.id);
    }
    this.publish();
  }

  publish(): void {
    const sessions = this.of(this.#engagementId())
      .toSorted((a, b) => b.updatedAt - a.updatedAt)
      .map(({ id, title, archived, updatedAt, outside = false }): ChatSession => ({
        id,
        title,
        archived,
        updatedAt,
        outside,
        running: this.#running.has(id),
        elsewhere: this.#elsewhere.has(id),
      }));
    this.#state.set({ sessions });
  }

  async put(record: SessionRecord): Promise<SessionRecord> {
    this.#records.set(record.id, record);
    await this.#db.put('sessions', record);
    this.publish();
    return record;
  }
}
