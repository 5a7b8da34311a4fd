import type { Server } from 'node:http';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { RunServices } from '../agent/run.ts';
import type { Agent } from '../agent/agent.ts';
import type { Backend } from '../cluster/backend.ts';
import type { Figure, Metrics } from './metrics.ts';
import { OpenRequests } from './open-requests.ts';
import { deleteIdleSessions } from './retention.ts';
import type { Settings } from './settings.ts';

const LAST_ANSWERS_MS = 3000;
const LOOK_AGAIN_MS = 20;
const RETENTION_EVERY_SECONDS = 60 * 60;

interface Parts extends RunServices, Backend {
  agent: Agent;
}

/** What an operator sees of this replica, and its orderly way out. */
export class Operations {
  readonly settings: Settings;
  readonly open = new OpenRequests();
  metrics: Metrics | undefined;
  slowReadersCut = 0;
  #draining = false;
  readonly #parts: Parts;

  constructor(settings: Settings, parts: Parts) {
    this.settings = settings;
    this.#parts = parts;
  }

  async start(): Promise<void> {
    // The library is loaded only for a server that can be scraped.
    if (this.settings.metricsToken) this.metrics = new (await import('./metrics.ts')).Metrics(this.#figures());
    const { jobs, storage, sessions, log } = this.#parts;
    const days = this.settings.retentionDays;
    if (days) {
      await jobs.every('retention', RETENTION_EVERY_SECONDS, () => deleteIdleSessions(storage.db, sessions, days, log));
    }
  }

  get status(): 'ready' | 'draining' | 'no database' {
    if (this.#draining) return 'draining';
    return this.#parts.cluster.connected ? 'ready' : 'no database';
  }

  /** Goes on serving while balancers see that it is not ready. Then it takes no more connections, and answers the last. */
  async drain(server: Server): Promise<void> {
    this.#draining = true;
    this.#parts.log.info('draining');
    const graceMs = this.settings.drainSeconds * 1000;
    await Promise.all([sleep(graceMs), this.#parts.agent.drain(graceMs)]);
    // Closing resets the connections that are queued, so it comes just after the loop has accepted them.
    await nextTurn();
    server.close();
    // Connections are counted, because a request on its way in is not among the open ones yet.
    const countConnections = promisify(server.getConnections.bind(server));
    const late = AbortSignal.timeout(LAST_ANSWERS_MS);
    while (!late.aborted && (await countConnections()) > this.open.endlessCount) {
      await sleep(LOOK_AGAIN_MS);
      server.closeIdleConnections();
    }
  }

  #figures(): Figure[] {
    const { hub, agent, sessions } = this.#parts;
    return [
      { name: 'browsers', help: 'Connected browsers.', read: () => hub.connectionCount },
      { name: 'runs', help: 'Runs that this replica drives.', read: () => agent.runCount },
      { name: 'events_stored_total', help: 'Chat events stored.', read: () => sessions.feed.storedCount },
      { name: 'ready', help: '1 if this replica is ready.', read: () => Number(this.status === 'ready') },
      { name: 'streams', help: 'Open streams.', read: () => this.open.streamCount },
      { name: 'slow_readers_cut_total', help: 'Responses cut for being unread.', read: () => this.slowReadersCut },
    ];
  }
}
