import { EventType, type AGUIEvent } from '@ag-ui/core';
import type { ModelMessage } from 'ai';
import { sql, type SelectQueryBuilder, type UpdateQueryBuilder, type UpdateResult } from 'kysely';
import type { CustomEvent } from '../../lib/protocol/events.ts';
import type { Database, SessionRow, Tables } from './schema.ts';
import { MAIN_THREAD, type Memory } from './session-state.ts';

export interface PendingCall {
  id: string;
  name: string;
  args: Record<string, unknown>;
  /** The only device that may be sent this call, because no other would know whether it has run. */
  device: string;
  /** It changes nothing, so it may run beside others of its kind. */
  independent?: boolean;
  /** Its tool waits for news, so the same result may well come again. */
  polls?: boolean;
  /** Set if the call is not fit to send. The model is given this as its result. */
  fault?: string;
}

export interface Turn {
  ordinal: number;
  /** The short form, if it is `folded`. */
  message: ModelMessage;
  folded: boolean;
  image?: string;
}

interface Owner {
  row: SessionRow;
  emit(event: AGUIEvent): void;
}

export function inThread(threadId: string, event: AGUIEvent): AGUIEvent {
  return { ...event, ...(threadId !== MAIN_THREAD && { subagentRunId: threadId }) };
}

/** One thread of a session that is being edited. */
export class ThreadEdit {
  readonly id: string;
  readonly #db: Database;
  readonly #session: Owner;
  readonly #key: { session_key: string; thread: string };

  constructor(transaction: Database, session: Owner, id: string) {
    this.id = id;
    this.#db = transaction;
    this.#session = session;
    this.#key = { session_key: session.row.key, thread: id };
  }

  emit(event: AGUIEvent): void {
    this.#session.emit(inThread(this.id, event));
  }

  announce(event: CustomEvent): void {
    this.emit({ type: EventType.CUSTOM, ...event });
  }

  /** Gives the turn's ordinal. The threads of a session share one count. */
  async addTurn(message: ModelMessage, image?: string): Promise<number> {
    const all = this.#db.selectFrom('turns').where('session_key', '=', this.#key.session_key);
    const ordinal = all.select(sql<number>`coalesce(max(ordinal), 0) + 1`.as('next'));
    const values = { ...this.#key, ordinal, role: message.role, message: JSON.stringify(message), image };
    return (await this.#db.insertInto('turns').values(values).returning('ordinal').executeTakeFirstOrThrow()).ordinal;
  }

  /** Reads no more than the model is given, however long the session is. */
  async turnsAfter(after: number): Promise<Turn[]> {
    const rows = await this.#turns()
      .select((row) => ['ordinal', 'image', 'folded', row.fn.coalesce('folded', 'message').as('shown')])
      .where('ordinal', '>', after)
      .execute();
    return rows.map(({ ordinal, shown, folded, image }) => {
      return { ordinal, message: JSON.parse(shown), folded: folded !== null, image: image ?? undefined };
    });
  }

  /** As the model is given them, oldest first. */
  async latestTurns(count: number): Promise<ModelMessage[]> {
    const rows = await this.#turns()
      .clearOrderBy()
      .orderBy('ordinal', 'desc')
      .limit(count)
      .select((row) => row.fn.coalesce('folded', 'message').as('shown'))
      .execute();
    return rows.map(({ shown }): ModelMessage => JSON.parse(shown)).toReversed();
  }

  async wholeHistory(): Promise<ModelMessage[]> {
    return (await this.#turns().select('message').execute()).map(({ message }): ModelMessage => JSON.parse(message));
  }

  async userOrdinals(): Promise<number[]> {
    return (await this.#turns().select('ordinal').where('role', '=', 'user').execute()).map(({ ordinal }) => ordinal);
  }

  async fold({ ordinal, message }: Turn): Promise<void> {
    await this.#updateTurns()
      .set({ folded: JSON.stringify(message) })
      .where('ordinal', '=', ordinal)
      .execute();
  }

  async dropImage({ ordinal }: Turn): Promise<void> {
    await this.#updateTurns().set({ image: null }).where('ordinal', '=', ordinal).execute();
  }

  async dropTurnsFrom(ordinal: number): Promise<void> {
    await this.#db
      .deleteFrom('turns')
      .where((row) => row.and(this.#key))
      .where('ordinal', '>=', ordinal)
      .execute();
  }

  async memory(): Promise<Memory> {
    const row = await this.#db
      .selectFrom('memories')
      .select('memory')
      .where((row) => row.and(this.#key))
      .executeTakeFirst();
    return row ? JSON.parse(row.memory) : { through: 0, tools: [] };
  }

  async remember(changes: Partial<Memory>): Promise<void> {
    const memory = JSON.stringify({ ...(await this.memory()), ...changes });
    await this.#db
      .insertInto('memories')
      .values({ ...this.#key, memory })
      .onConflict((conflict) => conflict.columns(['session_key', 'thread']).doUpdateSet({ memory }))
      .execute();
  }

  async addCall(call: PendingCall): Promise<void> {
    const values = { ...this.#key, id: call.id, ordinal: this.#session.row.sequence, call: JSON.stringify(call) };
    await this.#db.insertInto('calls').values(values).execute();
  }

  async pendingCalls(): Promise<PendingCall[]> {
    const query = this.#db
      .selectFrom('calls')
      .select('call')
      .where((row) => row.and(this.#key));
    return (await query.orderBy('ordinal').execute()).map(({ call }): PendingCall => JSON.parse(call));
  }

  async removeCall(id: string): Promise<void> {
    await this.#db.deleteFrom('calls').where('session_key', '=', this.#key.session_key).where('id', '=', id).execute();
  }

  #turns(): SelectQueryBuilder<Tables, 'turns', object> {
    return this.#db
      .selectFrom('turns')
      .where((row) => row.and(this.#key))
      .orderBy('ordinal');
  }

  #updateTurns(): UpdateQueryBuilder<Tables, 'turns', 'turns', UpdateResult> {
    return this.#db.updateTable('turns').where('session_key', '=', this.#key.session_key);
  }
}
