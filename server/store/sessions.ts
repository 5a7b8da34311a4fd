import type { AGUIEvent } from '@ag-ui/core';
import type { ModelMessage } from 'ai';
import { Changes } from '../changes.ts';
import { Refusal } from '../refusal.ts';
import { latestPosition, markEvents, positionOf, readPage, readSessionEvents } from './events.ts';
import type { Cursor, EventRow } from './events.ts';
import { SESSION_TABLES, type Database, type SessionRow } from './schema.ts';
import { SessionEdit } from './session-edit.ts';
import { MAIN_THREAD } from './session-state.ts';
import type { Storage } from './sqlite.ts';

export class SessionStore {
  readonly #storage: Storage;
  readonly #db: Database;
  readonly #changes = new Changes();

  constructor(storage: Storage) {
    this.#storage = storage;
    this.#db = storage.db;
  }

  /** Gives the existing session if there is one of that id. */
  async create(id: string, engagementId: string | undefined): Promise<SessionRow> {
    return (await insertBlank(this.#db, id, engagementId)) ?? this.require(id);
  }

  /** Creates a session together with its content, and leaves an existing one alone. */
  async createFilled(id: string, engagementId: string, fill: (session: SessionEdit) => Promise<void>): Promise<void> {
    await this.#db.transaction().execute(async (transaction) => {
      const row = await insertBlank(transaction, id, engagementId);
      if (!row) return;
      const session = new SessionEdit(transaction, row);
      await fill(session);
      await session.save();
    });
    this.#changes.notify();
  }

  find(id: string): Promise<SessionRow | undefined> {
    return this.#db.selectFrom('sessions').selectAll().where('id', '=', id).executeTakeFirst();
  }

  async require(id: string): Promise<SessionRow> {
    return (await this.find(id)) ?? refuseMissing();
  }

  list(engagementId?: string): Promise<SessionRow[]> {
    const all = this.#db.selectFrom('sessions').selectAll().orderBy('updated_at', 'desc').orderBy('id');
    return (engagementId === undefined ? all : all.where('engagement_id', '=', engagementId)).execute();
  }

  listRunning(): Promise<SessionRow[]> {
    return this.#db.selectFrom('sessions').selectAll().where('run_id', 'is not', null).execute();
  }

  /** Every change to a session goes through here: all of it is stored or none, and only then is it streamed. */
  async edit<T>(id: string, change: (session: SessionEdit) => T | Promise<T>): Promise<T> {
    const { result, emitted } = await this.#db.transaction().execute(async (transaction) => {
      const session = new SessionEdit(transaction, (await lock(transaction, id)) ?? refuseMissing());
      return { result: await change(session), emitted: await session.save() };
    });
    if (emitted) this.#changes.notify();
    return result;
  }

  /** Like `edit`, but whatever it changes is undone. */
  async rehearse<T>(id: string, change: (session: SessionEdit) => Promise<T>): Promise<T> {
    const transaction = await this.#db.startTransaction().execute();
    try {
      return await change(new SessionEdit(transaction, (await lock(transaction, id)) ?? refuseMissing()));
    } finally {
      await transaction.rollback().execute();
    }
  }

  async wipe(ids: readonly string[]): Promise<void> {
    await this.#db.transaction().execute(async (transaction) => {
      for (const id of ids) {
        await transaction.deleteFrom('sessions').where('id', '=', id).execute();
        await markEvents(transaction, id);
        for (const table of SESSION_TABLES) await transaction.deleteFrom(table).where('session_id', '=', id).execute();
      }
    });
    await this.#storage.scrub();
    this.#changes.notify();
  }

  eventsOf(session: SessionRow): Promise<AGUIEvent[]> {
    return readSessionEvents(this.#db, session.id, 0, session.sequence);
  }

  /** What the tester and the agent have said, newest first. */
  async talkOf(id: string): Promise<ModelMessage[]> {
    const turns = this.#db.selectFrom('turns').select('message').where('session_id', '=', id);
    const talk = turns.where('thread', '=', MAIN_THREAD).where('role', '!=', 'tool').orderBy('ordinal', 'desc');
    return (await talk.execute()).map(({ message }): ModelMessage => JSON.parse(message));
  }

  /** The place of an event among those of all sessions; with no event, the present. */
  async cursorAt(event: { sessionId: string; sequence: number } | undefined): Promise<Cursor> {
    return { position: await (event ? positionOf(this.#db, event) : latestPosition(this.#db)) };
  }

  /** Stored and live events come by the same query, so there is no seam between them to lose or repeat one. */
  async *follow(from: Cursor, signal: AbortSignal): AsyncGenerator<EventRow> {
    let cursor = from;
    const look = async (): Promise<EventRow[] | undefined> => {
      const page = await readPage(this.#db, cursor);
      const deleted = page.length === 0 && 'sessionId' in cursor && !(await this.find(cursor.sessionId));
      return page.length > 0 || deleted ? page : undefined;
    };
    for (;;) {
      const page = (await this.#changes.until(look, signal)) ?? [];
      const last = page.at(-1);
      if (!last) return;
      yield* page;
      cursor = 'position' in cursor ? { position: last.position } : { ...cursor, sequence: last.sequence };
    }
  }
}

/** Gives `undefined` if the id is taken. */
function insertBlank(db: Database, id: string, engagementId: string | undefined): Promise<SessionRow | undefined> {
  const blank = { title: '', archived: 0, sequence: 0, state: '{}' } as const;
  return db
    .insertInto('sessions')
    .values({ ...blank, id, engagement_id: engagementId, updated_at: Date.now() })
    .onConflict((conflict) => conflict.column('id').doNothing())
    .returningAll()
    .executeTakeFirst();
}

/** An update that changes nothing takes the row's lock in every database. */
function lock(transaction: Database, id: string): Promise<SessionRow | undefined> {
  return transaction
    .updateTable('sessions')
    .set((sql) => ({ sequence: sql.ref('sequence') }))
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirst();
}

function refuseMissing(): never {
  throw new Refusal(404, 'There is no such session; it may have been deleted. Start a new one.');
}
