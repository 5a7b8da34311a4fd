import type { Server } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunServices } from '../agent/run.ts';
import type { Agent } from '../agent/agent.ts';
import type { Figure, Metrics } from './metrics.ts';
import { OpenRequests } from './open-requests.ts';
import type { Settings } from './settings.ts';

const LAST_ANSWERS_MS = 3000;

interface Parts extends RunServices {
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
  }

  get status(): 'ready' | 'draining' | 'no database' {
    return this.#draining ? 'draining' : 'ready';
  }

  /** Goes on serving while balancers see that it is not ready. Then it takes no more connections, and answers the last. */
  async drain(server: Server): Promise<void> {
    this.#draining = true;
    this.#parts.log.info('draining');
    const graceMs = this.settings.drainSeconds * 1000;
    await Promise.all([sleep(graceMs)]);
    server.close();
    await this.open.answered(AbortSignal.timeout(LAST_ANSWERS_MS));
  }

  #figures(): Figure[] {
    return [
      { name: 'ready', help: '1 if this replica is ready.', read: () => Number(this.status === 'ready') },
      { name: 'streams', help: 'Open streams.', read: () => this.open.streamCount },
      { name: 'slow_readers_cut_total', help: 'Responses cut for being unread.', read: () => this.slowReadersCut },
    ];
  }
}
