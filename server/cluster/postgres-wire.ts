import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import type { Logger } from 'pino';
import { clientConfig, SILENCE_MS } from '../store/postgres.ts';
import { DatabaseAway } from '../store/storage.ts';
import type { Envelope, Wire, WireListener } from './cluster.ts';
import { payloadReader, toPayloads } from './frames.ts';

const EVERYONE = 'sidescope';
const PREFIX = 'sidescope_replica_';
/** Said by a replica that may have had news while it was cut off, or took itself to be alone. */
const JOINED = 'joined';
const ROLL_CALL_MS = 1000;
const REDIAL_MS = 500;

const ROLL_CALL = `select application_name as name from pg_stat_activity
  where datname = current_database() and starts_with(application_name, '${PREFIX}')`;
const NOTIFY =
  'select count(pg_notify(channel, payload)) from unnest($1::text[], $2::text[]) as sent(channel, payload)';

/**
 * One connection both listens and notifies, under the replica's name. PostgreSQL loses no notification while that
 * connection lasts, and lists the name for just as long, so it alone decides which replicas are alive.
 */
export class PostgresWire implements Wire {
  self = newName();
  listener?: WireListener;
  readonly #url: string;
  readonly #log: Logger;
  readonly #closed = new AbortController();
  /** The replicas whose going would be a gap. */
  readonly #known = new Set<string>();
  /** By channel. */
  readonly #outbox = new Map<string, Envelope[]>();
  #client: Client | undefined;
  /** It knew of no other replica, and so kept something to itself. */
  #withheld = false;
  #lastQuery: Promise<unknown> = Promise.resolve();
  #living: Promise<void> | undefined;

  constructor(url: string, log: Logger) {
    this.#url = url;
    this.#log = log;
  }

  get connected(): boolean {
    return this.#client !== undefined;
  }

  async open(): Promise<void> {
    await this.#join();
    this.#living = this.#stay();
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#living;
    await this.#lastQuery;
    const client = this.#client;
    this.#client = undefined;
    await client?.end();
  }

  async others(): Promise<string[]> {
    const { rows } = await this.#inTurn((client) => client.query<{ name: string }>(ROLL_CALL));
    return rows.map(({ name }) => name).filter((name) => name !== this.self);
  }

  send(envelope: Envelope, to = EVERYONE): void {
    if (!this.connected) return;
    if (to !== EVERYONE) this.#meet(to);
    if (this.#known.size === 0 && envelope.topic !== JOINED) {
      this.#withheld = true;
      return;
    }
    const idle = this.#outbox.size === 0;
    if (!this.#outbox.get(to)?.push(envelope)) this.#outbox.set(to, [envelope]);
    // A failure ends the connection, which everyone hears of.
    if (idle) this.#inTurn((client) => this.#flush(client)).catch(() => {});
  }

  async #flush(client: Client): Promise<void> {
    const sent = [...this.#outbox].flatMap(([channel, envelopes]) =>
      toPayloads(this.self, JSON.stringify(envelopes)).map((payload) => ({ channel, payload })),
    );
    this.#outbox.clear();
    const values = [sent.map(({ channel }) => channel), sent.map(({ payload }) => payload)];
    await client.query({ name: 'notify', text: NOTIFY, values });
  }

  #inTurn<T>(query: (client: Client) => Promise<T>): Promise<T> {
    const client = this.#client;
    if (!client) return Promise.reject(new DatabaseAway());
    const result = this.#lastQuery.then(async () => {
      if (client !== this.#client) throw new DatabaseAway();
      return query(client).catch((error: unknown) => {
        this.#lose(client, error);
        throw new DatabaseAway(error);
      });
    });
    this.#lastQuery = result.catch(() => {});
    return result;
  }

  async #join(): Promise<void> {
    const client = new Client({ ...clientConfig(this.#url), query_timeout: SILENCE_MS });
    const { self } = this;
    const read = payloadReader((sender, text) => this.#receive(sender, text));
    client.on('error', (error) => this.#lose(client, error));
    client.on('notification', ({ payload = '' }) => {
      if (payload.startsWith(PREFIX) && !payload.startsWith(self)) read(payload);
    });
    try {
      await client.connect();
      await client.query(`listen ${EVERYONE}; listen ${self}`);
      await client.query(
        `set synchronous_commit = off; set idle_session_timeout = ${SILENCE_MS}; set application_name = ${self}`,
      );
    } catch (error) {
      this.self = newName();
      void client.end();
      throw error;
    }
    this.#client = client;
    await this.#callRoll();
    this.send({ topic: JOINED, message: null });
    this.listener?.gap();
  }

  #lose(client: Client, error: unknown): void {
    if (client !== this.#client) return;
    this.#log.warn({ error }, 'database lost');
    this.#client = undefined;
    this.self = newName();
    this.#outbox.clear();
    void client.end();
    this.listener?.gap();
  }

  #meet(name: string): void {
    this.#known.add(name);
    if (!this.#withheld) return;
    this.#withheld = false;
    this.send({ topic: JOINED, message: null });
  }

  #receive(sender: string, text: string): void {
    this.#meet(sender);
    try {
      const envelopes: Envelope[] = JSON.parse(text);
      for (const envelope of envelopes) {
        if (envelope.topic === JOINED) this.listener?.gap();
        else this.listener?.receive(envelope);
      }
    } catch (error) {
      this.#log.warn({ error }, 'message from a replica failed');
      this.listener?.gap();
    }
  }

  /** The roll call also tells PostgreSQL, and this replica, that the connection still works. */
  async #stay(): Promise<void> {
    const { signal } = this.#closed;
    for (;;) {
      await sleep(this.connected ? ROLL_CALL_MS : REDIAL_MS, undefined, { signal }).catch(() => {});
      if (signal.aborted) return;
      await (this.connected ? this.#callRoll() : this.#join()).catch(() => {});
    }
  }

  async #callRoll(): Promise<void> {
    const before = new Set(this.#known);
    const alive = new Set(await this.others());
    const gone = before.difference(alive);
    for (const name of alive) this.#meet(name);
    for (const name of gone) this.#known.delete(name);
    if (gone.size > 0) this.listener?.gap();
  }
}

function newName(): string {
  return PREFIX + randomBytes(8).toString('hex');
}
