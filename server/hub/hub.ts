import { Changes } from '../changes.ts';
import { Refusal } from '../refusal.ts';
import type { Connection } from './connection.ts';

/** A session, and the device that it is bound to, if any. */
export interface Route {
  sessionId: string;
  device: string | null;
}

/** Long enough for a restarted worker to dial again. */
const SHORT_WAIT_MS = 3000;

/** Knows the connected browsers, and which of them runs each session's tools. */
export class Hub {
  /** Oldest first. */
  readonly #connections = new Map<string, Connection>();
  readonly #claims = new Map<string, Connection>();
  readonly #changes = new Changes();

  /** Resolves once the MCP handshake is done. */
  async add(connection: Connection): Promise<void> {
    this.#connections.set(connection.id, connection);
    await connection.open();
    this.#changes.notify();
  }

  remove(connection: Connection): void {
    this.#connections.delete(connection.id);
    for (const [sessionId, holder] of this.#claims) if (holder === connection) this.#claims.delete(sessionId);
    connection.close();
    this.#changes.notify();
  }

  close(): void {
    for (const connection of this.#connections.values()) this.remove(connection);
  }

  /** Another device's connection counts as unknown. */
  require(connectionId: string, device: string): Connection {
    const connection = this.#connections.get(connectionId);
    if (connection?.device !== device) throw new Refusal(404, 'That connection has ended. Connect again.');
    return connection;
  }

  claim(sessionId: string, connection: Connection): void {
    this.require(connection.id, connection.device);
    const earlier = this.#claims.get(sessionId);
    if (earlier === connection) return;
    this.#claims.set(sessionId, connection);
    earlier?.send('released', { sessionId });
    this.#changes.notify();
  }

  forget(sessionId: string): void {
    this.#claims.delete(sessionId);
  }

  /** The connection that claimed the session; else the newest of its device; else, with no device, the newest. */
  find({ sessionId, device }: Route): Connection | undefined {
    const fits = (connection: Connection): boolean => connection.ready && (!device || connection.device === device);
    return this.#claims.get(sessionId) ?? [...this.#connections.values()].findLast(fits);
  }

  /** Gives `undefined` if no browser turns up in time, and throws if `signal` aborts. */
  async wait(route: Route, waitMs: number, signal?: AbortSignal): Promise<Connection | undefined> {
    const look = (): Connection | undefined => {
      const connection = this.find(route);
      return connection?.ready ? connection : undefined;
    };
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), waitMs).unref();
    const connection = await this.#changes.until(
      look,
      AbortSignal.any(signal ? [giveUp.signal, signal] : [giveUp.signal]),
    );
    clearTimeout(timer);
    signal?.throwIfAborted();
    return connection;
  }

  /** For a caller who is waiting for an answer. */
  async expect(route: Route): Promise<Connection> {
    const connection = await this.wait(route, SHORT_WAIT_MS);
    if (connection) return connection;
    throw new Refusal(
      503,
      'No browser is connected to the agent server. Run "sidescope start", or open the browser in which Sidescope is paired, and try again.',
    );
  }

  /** Resolves with the connection that claims the session away from `from`, or with nothing once `signal` aborts. */
  claimedAway(sessionId: string, from: Connection, signal: AbortSignal): Promise<Connection | undefined> {
    return this.#changes.until(() => {
      const holder = this.#claims.get(sessionId);
      return holder === from ? undefined : holder;
    }, signal);
  }
}
