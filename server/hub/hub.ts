import { Changes } from '../changes.ts';
import { Refusal } from '../refusal.ts';
import type { Connection } from './connection.ts';

/** A session, and the device that it is bound to, if any. */
export interface Route {
  sessionId: string;
  device: string | null;
}

/** Long enough for a browser that is just starting to dial. */
const FIRST_WAIT_MS = 3000;
/** A worker that was killed sleeps until its alarm, which takes up to 30 s. */
const REVIVAL_WAIT_MS = 45_000;
/** A browser that has been away for longer than this was closed, and is not waited for. */
const RECENT_MS = 2 * 60_000;

export class ShuttingDown extends Refusal {
  constructor() {
    super(503, 'The agent server shut down before the browser answered. Start it again.');
  }
}

/** Knows the connected browsers, and which of them runs each session's tools. */
export class Hub {
  /** Called when the tools on offer may have changed: a browser has come, given way to another, or said so. */
  onToolsChanged: (() => void) | undefined;
  /** Oldest first. */
  readonly #connections = new Map<string, Connection>();
  readonly #claims = new Map<string, Connection>();
  readonly #changes = new Changes();
  readonly #closed = new AbortController();
  #droppedAt = -Infinity;

  /** Resolves once the MCP handshake is done. */
  async add(connection: Connection): Promise<void> {
    this.#connections.set(connection.id, connection);
    connection.onToolsChanged = () => this.onToolsChanged?.();
    await connection.open();
    this.#changes.notify();
    this.onToolsChanged?.();
  }

  remove(connection: Connection): void {
    if (this.#connections.delete(connection.id)) this.#droppedAt = Date.now();
    for (const [sessionId, holder] of this.#claims) if (holder === connection) this.#claims.delete(sessionId);
    connection.close();
    this.#changes.notify();
    if (this.#connections.size > 0) this.onToolsChanged?.();
  }

  close(): void {
    this.#closed.abort(new ShuttingDown());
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
  async expect(route: Route, signal?: AbortSignal): Promise<Connection> {
    const waitMs = Date.now() - this.#droppedAt < RECENT_MS ? REVIVAL_WAIT_MS : FIRST_WAIT_MS;
    const connection = await this.wait(
      route,
      waitMs,
      AbortSignal.any([this.#closed.signal, ...(signal ? [signal] : [])]),
    );
    if (connection) return connection;
    throw new Refusal(
      503,
      'No browser is connected to the agent server. Run "sidescope start", or open the browser in which Sidescope is paired, and try again.',
    );
  }

  /** For a request that is safe to repeat: if the connection drops under it, the next one is asked. */
  async ask<T>(route: Route, request: (connection: Connection) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const connection = await this.expect(route, signal);
    try {
      return await request(connection);
    } catch (error) {
      if (connection.ready) throw error;
      return request(await this.expect(route, signal));
    }
  }

  /** Resolves with the connection that claims the session away from `from`, or with nothing once `signal` aborts. */
  claimedAway(sessionId: string, from: Connection, signal: AbortSignal): Promise<Connection | undefined> {
    return this.#changes.until(() => {
      const holder = this.#claims.get(sessionId);
      return holder === from ? undefined : holder;
    }, signal);
  }
}
