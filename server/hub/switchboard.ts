import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import type { Logger } from 'pino';
import type { Backend } from '../cluster/backend.ts';
import type { Cluster, Topic } from '../cluster/cluster.ts';
import { Dropped, serveRequests, type Ask } from '../cluster/requests.ts';
import { Refusal } from '../refusal.ts';
import { DatabaseAway } from '../store/storage.ts';
import { serveBrowsers, type Browser } from './browser.ts';
import { Connection, type Caller, type SendDown } from './connection.ts';
import type { Directory, Listing } from './directory.ts';
import { ToolLists } from './tool-lists.ts';

export interface BrowserNews {
  account: string;
  change: 'connected' | 'dropped' | 'claimed' | 'tools';
}

type Address = Pick<Listing, 'id' | 'replica'>;

/** Holds the connections whose streams are on this replica, and joins them to the other replicas. */
export class Switchboard {
  readonly news: Topic<BrowserNews>;
  readonly reach: (listing: Listing) => Browser;
  readonly #cluster: Cluster;
  readonly #directory: Directory;
  readonly #log: Logger;
  readonly #redeliveryMs: number | undefined;
  readonly #lists = new ToolLists();
  readonly #connections = new Map<string, { connection: Connection; listing: Listing }>();
  readonly #post: Ask<{ id: string; message: JSONRPCMessage }, void>;
  readonly #released: Topic<{ id: string; sessionId: string }>;

  constructor({ cluster, jobs }: Backend, directory: Directory, log: Logger) {
    this.#redeliveryMs = jobs.takeoverMs;
    this.#cluster = cluster;
    this.#directory = directory;
    this.#log = log;
    this.news = cluster.topic('browsers');
    this.reach = serveBrowsers(cluster, this.#lists, (id) => this.#local(id));
    this.#post = serveRequests(cluster, 'post', async ({ id, message }) => this.#local(id).receive(message));
    this.#released = cluster.topic('released');
    this.#released.subscribe(({ id, sessionId }) => {
      this.#connections.get(id)?.connection.send('released', { sessionId });
    });
    cluster.onGap(() => {
      // Their replies may have been lost. Each browser dials again, and is sent its calls again.
      for (const { connection, listing } of this.#connections.values()) {
        if (listing.replica !== cluster.self) connection.close();
      }
      if (cluster.connected) this.sweep().catch(this.#warn);
    });
  }

  get size(): number {
    return this.#connections.size;
  }

  /** Serves one browser's stream, until `ended` aborts or the connection is closed. */
  async serve({ account, device }: Caller, send: SendDown, ended: AbortSignal): Promise<void> {
    if (ended.aborted) return;
    if (!this.#cluster.connected) throw new DatabaseAway();
    const connection = new Connection(send, this.#lists, () => this.news.publish({ account, change: 'tools' }));
    const { id } = connection;
    const listing: Listing = { id, account, device, replica: this.#cluster.self, ready: 0, opened_at: Date.now() };
    ended.addEventListener('abort', () => connection.close());
    this.#connections.set(id, { connection, listing });
    this.#log.info({ connectionId: id, device }, 'browser connected');
    try {
      await this.#directory.add(listing);
      await Promise.race([connection.open(this.#redeliveryMs), connection.closed]);
      if (!connection.ready) return;
      await this.#directory.markReady(id);
      this.news.publish({ account, change: 'connected' });
      await connection.closed;
    } finally {
      connection.close();
      this.#connections.delete(id);
      this.#log.info({ connectionId: id }, 'browser disconnected');
      this.#directory.remove(id).then(() => this.news.publish({ account, change: 'dropped' }), this.#warn);
    }
  }

  /** Another device's connection counts as unknown. */
  async require(id: string, { account, device }: Caller): Promise<Address> {
    const listing = this.#connections.get(id)?.listing ?? (await this.#directory.get(id));
    if (listing?.account === account && listing.device === device && !this.hasEnded(listing)) return listing;
    throw new Refusal(404, 'That connection has ended. Connect again.');
  }

  /** True if it was here, and is only still listed. */
  hasEnded({ id, replica }: Address): boolean {
    return replica === this.#cluster.self && !this.#connections.has(id);
  }

  /**
   * Resolves once the replica that has the stream has the message. Were it acknowledged sooner and then lost, the
   * browser would not know to dial again, and its call would never be answered.
   */
  post({ id, replica }: Address, message: JSONRPCMessage): Promise<void> {
    return this.#post(replica, { id, message });
  }

  release(id: string, sessionId: string): void {
    this.#released.publish({ id, sessionId });
  }

  async sweep(): Promise<void> {
    const accounts = await this.#directory.sweep(async () => [...(await this.#cluster.others()), this.#cluster.self]);
    for (const account of accounts) this.news.publish({ account, change: 'dropped' });
  }

  close(): void {
    for (const { connection } of this.#connections.values()) connection.close();
  }

  #local(id: string): Connection {
    const connection = this.#connections.get(id)?.connection;
    if (connection) return connection;
    // Its listing may have outlasted it, if the database failed just then.
    this.#directory.remove(id).catch(this.#warn);
    throw new Dropped();
  }

  readonly #warn = (error: unknown): void => this.#log.warn({ error }, 'connection still listed');
}
