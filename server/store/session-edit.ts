import { EventType, type AGUIEvent } from '@ag-ui/core';
import type { ModelMessage } from 'ai';
import type { SelectQueryBuilder } from 'kysely';
import type { CustomEvent } from '../../lib/protocol/events.ts';
import { readSessionEvents } from './events.ts';
import type { Database, SessionRow, Tables } from './schema.ts';

export interface PendingCall {
  id: string;
  name: string;
  args: Record<string, unknown>;
  /** The only device that may be sent this call, because no other would know whether it has run. */
  device: string;
  /** Set if the call is not fit to send. The model is given this as its result. */
  fault?: string;
}

/** One session, locked inside a transaction. Changes to `row` and the emitted events are stored together. */
export class SessionEdit {
  readonly row: SessionRow;
  readonly #db: Database;
  readonly #events: { sequence: number; event: string }[] = [];

  constructor(transaction: Database, row: SessionRow) {
    this.#db = transaction;
    this.row = row;
  }

  emit(event: AGUIEvent): void {
    this.row.updated_at = Date.now();
    const stamped = { ...event, timestamp: event.timestamp ?? this.row.updated_at };
    this.#events.push({ sequence: ++this.row.sequence, event: JSON.stringify(stamped) });
  }

  announce(event: CustomEvent): void {
    this.emit({ type: EventType.CUSTOM, ...event });
  }

  rename(title: string): void {
    this.row.title = title;
    this.announce({ name: 'sidescope.session_renamed', value: { title } });
  }

  storedEvents(after: number): Promise<AGUIEvent[]> {
    return readSessionEvents(this.#db, this.row.id, after);
  }

  async hasMessage(id: string): Promise<boolean> {
    const query = this.#db.selectFrom('messages').select('id').where('session_id', '=', this.row.id);
    return (await query.where('id', '=', id).executeTakeFirst()) !== undefined;
  }

  async enqueue(id: string, message: ModelMessage): Promise<void> {
    const values = { session_id: this.row.id, id, sequence: this.row.sequence, queued: JSON.stringify(message) };
    await this.#db.insertInto('messages').values(values).execute();
  }

  /** Moves the queued messages to the end of the history, and says whether there were any. */
  async takeUpQueue(): Promise<boolean> {
    const waiting = await this.#db
      .selectFrom('messages')
      .select(['id', 'queued'])
      .where('session_id', '=', this.row.id)
      .where('queued', 'is not', null)
      .$narrowType<{ queued: string }>()
      .orderBy('sequence')
      .execute();
    const update = this.#db.updateTable('messages').set({ queued: null }).where('session_id', '=', this.row.id);
    for (const { id, queued } of waiting) {
      await this.addTurn(JSON.parse(queued));
      await update.where('id', '=', id).execute();
    }
    return waiting.length > 0;
  }

  async addTurn(message: ModelMessage): Promise<void> {
    const last = await this.#turns().select('ordinal').orderBy('ordinal', 'desc').limit(1).executeTakeFirst();
    const values = { session_id: this.row.id, ordinal: (last?.ordinal ?? 0) + 1, message: JSON.stringify(message) };
    await this.#db.insertInto('turns').values(values).execute();
  }

  async history(): Promise<ModelMessage[]> {
    const turns = await this.#turns().select('message').orderBy('ordinal').execute();
    return turns.map(({ message }): ModelMessage => JSON.parse(message));
  }

  async addCall(call: PendingCall): Promise<void> {
    const values = { session_id: this.row.id, id: call.id, ordinal: this.row.sequence, call: JSON.stringify(call) };
    await this.#db.insertInto('calls').values(values).execute();
  }

  async pendingCalls(): Promise<PendingCall[]> {
    const query = this.#db.selectFrom('calls').select('call').where('session_id', '=', this.row.id);
    return (await query.orderBy('ordinal').execute()).map(({ call }): PendingCall => JSON.parse(call));
  }

  async removeCall(id: string): Promise<void> {
    await this.#db.deleteFrom('calls').where('session_id', '=', this.row.id).where('id', '=', id).execute();
  }

  /** Writes the row and the events, and says whether there were any events. */
  async save(): Promise<boolean> {
    const { id, ...fields } = this.row;
    await this.#db.updateTable('sessions').set(fields).where('id', '=', id).execute();
    for (const event of this.#events) {
      const { position } = await this.#db
        .updateTable('event_counter')
        .set((sql) => ({ position: sql('position', '+', 1) }))
        .returning('position')
        .executeTakeFirstOrThrow();
      await this.#db
        .insertInto('events')
        .values({ ...event, position, session_id: id })
        .execute();
    }
    return this.#events.length > 0;
  }

  #turns(): SelectQueryBuilder<Tables, 'turns', object> {
    return this.#db.selectFrom('turns').where('session_id', '=', this.row.id);
  }
}
