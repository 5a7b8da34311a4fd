import { isDeepStrictEqual } from 'node:util';
import type { AGUIEvent } from '@ag-ui/core';
import type { ModelMessage } from 'ai';
import type { SelectQueryBuilder } from 'kysely';
import { appendEvents, fenceOf } from './append.ts';
import { readSessionEvents, type EventRow } from './events.ts';
import type { Database, SessionRow, Tables } from './schema.ts';
import { MAIN_THREAD, readState, type SessionState } from './session-state.ts';
import type { Storage } from './storage.ts';
import { ThreadEdit } from './thread-edit.ts';

/** Keeps a statement small when a whole archive is restored. */
const EVENTS_PER_INSERT = 500;

/** One session, locked inside a transaction. Changes to `row` and `state` are stored together with the emitted events. */
export class SessionEdit {
  readonly row: SessionRow;
  readonly state: SessionState;
  readonly main: ThreadEdit;
  readonly transaction: Database;
  readonly #before: SessionRow;
  readonly #events: string[] = [];

  constructor(transaction: Database, row: SessionRow) {
    this.transaction = transaction;
    this.row = row;
    this.#before = { ...row };
    this.state = readState(row);
    this.main = this.thread(MAIN_THREAD);
  }

  thread(id: string): ThreadEdit {
    return new ThreadEdit(this.transaction, this, id);
  }

  emit(event: AGUIEvent): void {
    this.row.updated_at = Date.now();
    const stamped = { ...event, timestamp: event.timestamp ?? this.row.updated_at };
    this.row.sequence++;
    this.#events.push(JSON.stringify(stamped));
  }

  rename(title: string): void {
    this.row.title = title;
    this.main.announce({ name: 'sidescope.session_renamed', value: { title } });
  }

  storedEvents(after: number): Promise<AGUIEvent[]> {
    return readSessionEvents(this.transaction, this.row.key, after);
  }

  unsavedEvents(): AGUIEvent[] {
    return this.#events.map((event): AGUIEvent => JSON.parse(event));
  }

  async hasMessage(id: string): Promise<boolean> {
    return (await this.#messages().select('id').where('id', '=', id).executeTakeFirst()) !== undefined;
  }

  async enqueue(id: string, message: ModelMessage): Promise<void> {
    const values = { session_key: this.row.key, id, sequence: this.row.sequence, queued: JSON.stringify(message) };
    await this.transaction.insertInto('messages').values(values).execute();
  }

  queue(): Promise<{ id: string; queued: string }[]> {
    const queued = this.#messages().select(['id', 'queued']).where('queued', 'is not', null);
    return queued.$narrowType<{ queued: string }>().orderBy('sequence').execute();
  }

  /** Moves the queued messages to the end of the main thread. */
  async takeUpQueue(): Promise<void> {
    const update = this.transaction
      .updateTable('messages')
      .set({ queued: null })
      .where('session_key', '=', this.row.key);
    for (const { id, queued } of await this.queue()) {
      await this.main.addTurn(JSON.parse(queued));
      await update.where('id', '=', id).execute();
    }
  }

  /** Writes what has changed, and gives the rows of the new events. */
  async save(storage: Storage): Promise<EventRow[]> {
    const { key, updated_at: at } = this.row;
    // Storing the events moves the sequence on.
    const row = { ...this.row, state: JSON.stringify(this.state), sequence: this.#before.sequence };
    this.row.state = row.state;
    if (!isDeepStrictEqual(row, this.#before)) {
      const { key: _, ...fields } = row;
      await this.transaction.updateTable('sessions').set(fields).where('key', '=', key).execute();
    }

    const fence = fenceOf(row.run_id, row.run_attempt);
    const events = this.#events.map((event) => ({ session_key: key, fence, at, event }));
    const stored: EventRow[] = [];
    for (let start = 0; start < events.length; start += EVENTS_PER_INSERT) {
      stored.push(...(await appendEvents(storage, this.transaction, events.slice(start, start + EVENTS_PER_INSERT))));
    }
    if (stored.length !== events.length) throw new Error('A locked session refused its own events.');
    return stored;
  }

  #messages(): SelectQueryBuilder<Tables, 'messages', object> {
    return this.transaction.selectFrom('messages').where('session_key', '=', this.row.key);
  }
}
