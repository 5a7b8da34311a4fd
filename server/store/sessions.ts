import type { AGUIEvent } from '@ag-ui/core';
import type { ModelMessage } from 'ai';
import type { Backend } from '../cluster/backend.ts';
import type { Jobs } from '../cluster/jobs.ts';
import { Refusal } from '../refusal.ts';
import { appendEvents, fenceOf } from './append.ts';
import { latestPosition, markEvents, positionOf, readSessionEvents } from './events.ts';
import type { Cursor, EventRow } from './events.ts';
import { Feed } from './feed.ts';
import { GroupCommit } from './group-commit.ts';
import { SESSION_TABLES, type Database, type SessionRow } from './schema.ts';
import { SessionEdit } from './session-edit.ts';
import { keyOf, type RunAttempt, type SessionRef } from './session-ref.ts';
import { MAIN_THREAD } from './session-state.ts';
import { DatabaseAway, type Storage } from './storage.ts';

export class SessionStore {
  readonly feed: Feed;
  readonly #storage: Storage;
  readonly #db: Database;
  readonly #jobs: Jobs;
  readonly #deltas: GroupCommit;

  constructor({ storage, cluster, jobs }: Backend) {
    this.#storage = storage;
    this.#db = storage.db;
    this.#jobs = jobs;
    this.feed = new Feed(storage.db, cluster);
    this.#deltas = new GroupCommit(async (events) => {
      const rows = await appendEvents(storage, storage.db, events);
      this.feed.stored(rows);
      return rows;
    });
  }

  /** Gives the account's existing session if it has one of that id. */
  async create(ref: SessionRef, engagementId: string | undefined): Promise<SessionRow> {
    return (await insertBlank(this.#db, ref, engagementId)) ?? this.require(ref);
  }

  /** Creates a session together with its content, and leaves an existing one alone. */
  async createFilled(
    ref: SessionRef,
    engagementId: string,
    fill: (session: SessionEdit) => Promise<void>,
  ): Promise<void> {
    await this.#db.transaction().execute(async (transaction) => {
      const row = await insertBlank(transaction, ref, engagementId);
      if (!row) return;
      const session = new SessionEdit(transaction, row);
      await fill(session);
      await session.save(this.#storage);
    });
    this.feed.changed([ref.account]);
  }

  find(ref: SessionRef): Promise<SessionRow | undefined> {
    return this.#db.selectFrom('sessions').selectAll().where('key', '=', keyOf(ref)).executeTakeFirst();
  }

  async require(ref: SessionRef): Promise<SessionRow> {
    return (await this.find(ref)) ?? refuseMissing();
  }

  list(account: string, engagementId?: string): Promise<SessionRow[]> {
    const own = this.#db.selectFrom('sessions').selectAll().where('account', '=', account);
    const all = own.orderBy('updated_at', 'desc').orderBy('id');
    return (engagementId === undefined ? all : all.where('engagement_id', '=', engagementId)).execute();
  }

  /**
   * Changes a session: all of it is stored or none, and only then is it streamed. A run that it starts becomes a job in
   * the same transaction.
   */
  async edit<T>(ref: SessionRef, change: (session: SessionEdit) => T | Promise<T>): Promise<T> {
    let rows: EventRow[] = [];
    let started: RunAttempt | undefined;
    const editing = this.#db.transaction().execute(async (transaction) => {
      const session = await this.#lock(transaction, ref);
      const { row } = session;
      const earlierRun = row.run_id;
      const outcome = await change(session);
      if (row.run_id !== null && row.run_id !== earlierRun) {
        row.run_attempt = 0;
        started = { account: row.account, sessionId: row.id, runId: row.run_id, attempt: 0 };
        await this.#jobs.addRun(transaction, started);
      }
      rows = await session.save(this.#storage);
      return outcome;
    });
    const result = await editing.catch((error: unknown) => {
      // The commit may have gone through.
      if (error instanceof DatabaseAway && rows.length > 0) this.feed.changed([ref.account]);
      throw error;
    });
    this.feed.stored(rows);
    if (started) this.#jobs.runAdded(started);
    return result;
  }

  /**
   * The cheap way to store an event that changes nothing else. Gives `false`, and stores nothing, if the attempt is over
   * or the session is being edited.
   */
  append(run: RunAttempt, event: AGUIEvent): Promise<boolean> {
    const at = Date.now();
    const text = JSON.stringify({ ...event, timestamp: at });
    return this.#deltas.add({ session_key: keyOf(run), fence: fenceOf(run.runId, run.attempt), at, event: text });
  }

  /** Like `edit`, but whatever it changes is undone. */
  async rehearse<T>(ref: SessionRef, change: (session: SessionEdit) => Promise<T>): Promise<T> {
    const transaction = await this.#db.startTransaction().execute();
    try {
      return await change(await this.#lock(transaction, ref));
    } finally {
      await transaction.rollback().execute();
    }
  }

  /** From now on, no earlier attempt at the run can write. */
  async takeOver(run: RunAttempt): Promise<void> {
    await this.#db
      .updateTable('sessions')
      .set({ run_attempt: run.attempt })
      .where('key', '=', keyOf(run))
      .where('run_id', '=', run.runId)
      .where('run_attempt', '<', run.attempt)
      .execute();
  }

  /** With `idleSince`, it spares a session in which something has happened from then on. */
  async wipe(refs: readonly SessionRef[], idleSince = Number.MAX_SAFE_INTEGER): Promise<void> {
    await this.#db.transaction().execute(async (transaction) => {
      // In one order, so that two of these cannot deadlock.
      for (const key of refs.map(keyOf).toSorted()) {
        const session = transaction.deleteFrom('sessions').where('key', '=', key).where('updated_at', '<', idleSince);
        if (!(await session.returning('key').executeTakeFirst())) continue;
        await markEvents(transaction, key);
        for (const table of SESSION_TABLES) {
          await transaction.deleteFrom(table).where('session_key', '=', key).execute();
        }
      }
    });
    await this.#storage.scrub();
    this.feed.changed(refs.map(({ account }) => account));
  }

  eventsOf(session: SessionRow): Promise<AGUIEvent[]> {
    return readSessionEvents(this.#db, session.key, 0, session.sequence);
  }

  /** What the tester and the agent have said, newest first. */
  async talkOf(session: SessionRow): Promise<ModelMessage[]> {
    const turns = this.#db.selectFrom('turns').select('message').where('session_key', '=', session.key);
    const talk = turns.where('thread', '=', MAIN_THREAD).where('role', '!=', 'tool').orderBy('ordinal', 'desc');
    return (await talk.execute()).map(({ message }): ModelMessage => JSON.parse(message));
  }

  /** The place of an event among those of all the account's sessions; with no event, the present. */
  async cursorAt(account: string, event: { sessionId: string; sequence: number } | undefined): Promise<Cursor> {
    const after = event
      ? await positionOf(this.#db, keyOf({ account, sessionId: event.sessionId }), event.sequence)
      : await latestPosition(this.#db, account);
    return { account, after };
  }

  async #lock(transaction: Database, ref: SessionRef): Promise<SessionEdit> {
    const session = transaction.selectFrom('sessions').selectAll().where('key', '=', keyOf(ref));
    const row = await session.modifyEnd(this.#storage.forUpdate).executeTakeFirst();
    return new SessionEdit(transaction, row ?? refuseMissing());
  }
}

/** Gives `undefined` if the id is taken. */
function insertBlank(db: Database, ref: SessionRef, engagementId: string | undefined): Promise<SessionRow | undefined> {
  const names = { key: keyOf(ref), account: ref.account, id: ref.sessionId };
  const blank = { title: '', archived: 0, sequence: 0, run_attempt: 0, state: '{}' } as const;
  return db
    .insertInto('sessions')
    .values({ ...blank, ...names, engagement_id: engagementId, updated_at: Date.now() })
    .onConflict((conflict) => conflict.column('key').doNothing())
    .returningAll()
    .executeTakeFirst();
}

function refuseMissing(): never {
  throw new Refusal(404, 'There is no such session; it may have been deleted. Start a new one.');
}
