import type { AGUIEvent } from '@ag-ui/core';
import type { ModelMessage } from 'ai';
import type { SelectQueryBuilder } from 'kysely';
import { readSessionEvents } from './events.ts';
import type { Database, SessionRow, Tables } from './schema.ts';
import { MAIN_THREAD, readState, type SessionState } from './session-state.ts';
import { ThreadEdit } from './thread-edit.ts';

/** Keeps an insert well below every database's limit on parameters. */
const EVENTS_PER_INSERT = 500;

/** One session, locked inside a transaction. Changes to `row` and `state` are stored together with the emitted events. */
export class SessionEdit {
  readonly row: SessionRow;
  readonly state: SessionState;
  readonly main: ThreadEdit;
  readonly #db: Database;
  readonly #events: { sequence: number; event: string }[] = [];

  constructor(transaction: Database, row: SessionRow) {
    this.#db = transaction;
    this.row = row;
    this.state = readState(row);
    this.main = this.thread(MAIN_THREAD);
  }

  thread(id: string): ThreadEdit {
    return new ThreadEdit(this.#db, this, id);
  }

  emit(event: AGUIEvent): void {
    this.row.updated_at = Date.now();
    const stamped = { ...event, timestamp: event.timestamp ?? this.row.updated_at };
    this.#events.push({ sequence: ++this.row.sequence, event: JSON.stringify(stamped) });
  }

  rename(title: string): void {
    this.row.title = title;
    this.main.announce({ name: 'sidescope.session_renamed', value: { title } });
  }

  storedEvents(after: number): Promise<AGUIEvent[]> {
    return readSessionEvents(this.#db, this.row.id, after);
  }

  async hasMessage(id: string): Promise<boolean> {
    return (await this.#messages().select('id').where('id', '=', id).executeTakeFirst()) !== undefined;
  }

  async enqueue(id: string, message: ModelMessage): Promise<void> {
    const values = { session_id: this.row.id, id, sequence: this.row.sequence, queued: JSON.stringify(message) };
    await this.#db.insertInto('messages').values(values).execute();
  }

  queue(): Promise<{ id: string; queued: string }[]> {
    const queued = this.#messages().select(['id', 'queued']).where('queued', 'is not', null);
    return queued.$narrowType<{ queued: string }>().orderBy('sequence').execute();
  }

  /** Moves the queued messages to the end of the main thread. */
  async takeUpQueue(): Promise<void> {
    const update = this.#db.updateTable('messages').set({ queued: null }).where('session_id', '=', this.row.id);
    for (const { id, queued } of await this.queue()) {
      await this.main.addTurn(JSON.parse(queued));
      await update.where('id', '=', id).execute();
    }
  }

  /** Writes the row and the events, and says whether there were any events. */
  async save(): Promise<boolean> {
    this.row.state = JSON.stringify(this.state);
    const { id, ...fields } = this.row;
    await this.#db.updateTable('sessions').set(fields).where('id', '=', id).execute();
    if (this.#events.length === 0) return false;

    const { position: last } = await this.#db
      .updateTable('event_counter')
      .set((sql) => ({ position: sql('position', '+', this.#events.length) }))
      .returning('position')
      .executeTakeFirstOrThrow();
    const rows = this.#events.map(({ sequence, event }) => {
      return { session_id: id, position: last - (this.row.sequence - sequence), sequence, event };
    });
    for (let start = 0; start < rows.length; start += EVENTS_PER_INSERT) {
      await this.#db
        .insertInto('events')
        .values(rows.slice(start, start + EVENTS_PER_INSERT))
        .execute();
    }
    return true;
  }

  #messages(): SelectQueryBuilder<Tables, 'messages', object> {
    return this.#db.selectFrom('messages').where('session_id', '=', this.row.id);
  }
}
