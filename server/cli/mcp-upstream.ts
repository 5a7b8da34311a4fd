import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { IMPLEMENTATION } from '../hub/implementation.ts';
import { findInstance } from './instance.ts';
import { transportTo } from './mcp-transport.ts';

const RETRY_MS = 1000;

/** The bridge's link to whichever instance runs on a data folder now. */
export class Upstream {
  readonly #dataDir: string;
  readonly #onToolsChanged: () => void;
  readonly #closed: AbortSignal;
  #client: Promise<Client> | undefined;

  constructor(dataDir: string, onToolsChanged: () => void, closed: AbortSignal) {
    this.#dataDir = dataDir;
    this.#onToolsChanged = onToolsChanged;
    this.#closed = closed;
  }

  /** Rejects with what to do when no instance runs. Requests in flight reject when the instance goes. */
  client(): Promise<Client> {
    this.#client ??= this.#connect().catch((error: unknown) => {
      this.#client = undefined;
      throw error;
    });
    return this.#client;
  }

  /** Looks for an instance whenever there is none, so that its tools are announced unasked. Ends when closed. */
  async keep(): Promise<void> {
    while (!this.#closed.aborted) {
      await this.client().catch(() => {});
      await sleep(RETRY_MS, undefined, { signal: this.#closed }).catch(() => {});
    }
    await this.#client?.then((client) => client.close()).catch(() => {});
  }

  async #connect(): Promise<Client> {
    const instance = await findInstance(this.#dataDir);
    const client = new Client(IMPLEMENTATION, { versionNegotiation: { mode: 'auto' } });
    client.setNotificationHandler('notifications/tools/list_changed', this.#onToolsChanged);
    try {
      await client.connect(transportTo(instance));
      const { closed } = await client.listen({ toolsListChanged: true });
      // The end of this stream is the sign that the instance has gone, and that its port may be another's by now.
      void closed.then(() => {
        this.#client = undefined;
        return client.close();
      });
    } catch (error) {
      await client.close();
      throw error;
    }
    this.#onToolsChanged();
    return client;
  }
}
