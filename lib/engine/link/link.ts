import type { EventSourceMessage } from 'eventsource-parser';
import { errorMessage } from '../../core/errors.ts';
import { sleep } from '../../core/waiting.ts';
import { ServerClient, ServerRefusal } from '../../platform/server-client.ts';
import type { Pairing } from '../../platform/storage/profile-db.ts';
import { CONNECTION_HEADER, mcpStreamEvents, SESSION_HEADER } from '../../protocol/mcp.ts';
import type { State } from '../state.ts';
import { Orphans } from './orphans.ts';
import { ToolServer, type ToolService } from './tool-server.ts';

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 3000;

export interface Connection {
  id: string;
  client: ServerClient;
}

export interface LinkListener {
  /** Both streams are open. The link counts as up once this has resolved. */
  connected(connection: Connection): Promise<void>;
  chatEvent(event: EventSourceMessage): void;
  released(sessionId: string): void;
}

/** The two streams to the agent server. When either fails, both are opened again. */
export class Link {
  connection: Connection | undefined;
  readonly #state: State;
  readonly #service: ToolService;
  readonly #listener: LinkListener;
  readonly #orphans: Orphans;
  #pairing: Pairing | undefined;
  #loop = new AbortController();
  #tools: ToolServer | undefined;

  constructor(state: State, service: ToolService, listener: LinkListener) {
    this.#state = state;
    this.#service = service;
    this.#listener = listener;
    this.#orphans = new Orphans((callId, reason) => service.cancel(callId, reason));
  }

  require(): Connection {
    if (this.connection) return this.connection;
    const { link } = this.#state.current;
    throw new Error('reason' in link ? link.reason : 'Sidescope is not connected to an agent server yet.');
  }

  /** Resolves when the first attempt has succeeded, and rejects when it has failed. Retries go on either way. */
  connect(pairing = this.#pairing): Promise<void> {
    this.#loop.abort();
    this.#loop = new AbortController();
    this.#pairing = pairing;
    this.connection = undefined;
    const first = Promise.withResolvers<void>();
    if (pairing) void this.#keepConnected(pairing, this.#loop.signal, first);
    else first.resolve();
    return first.promise;
  }

  announceTools(): void {
    // If this fails the link is down, and the next connection lists the tools afresh.
    this.#tools?.announceTools().catch(() => {});
  }

  async #keepConnected(
    { serverUrl, token }: Pairing,
    signal: AbortSignal,
    first: PromiseWithResolvers<void>,
  ): Promise<void> {
    this.#state.set({ link: { status: 'connecting', serverUrl } });
    let wait = FIRST_RETRY_MS;
    const onUp = (): void => {
      wait = FIRST_RETRY_MS;
      this.#state.set({ link: { status: 'connected', serverUrl } });
      first.resolve();
    };
    while (!signal.aborted) {
      const error = await this.#serve(new ServerClient(serverUrl, token), signal, onUp);
      first.reject(error);
      if (signal.aborted) return;
      this.connection = undefined;
      const rejected = error instanceof ServerRefusal && error.status === 401;
      const reason = rejected ? 'The agent server no longer accepts this browser. Pair it again.' : errorMessage(error);
      this.#state.set({ link: { status: rejected ? 'rejected' : 'offline', serverUrl, reason } });
      if (rejected) return;
      await sleep(wait);
      wait = Math.min(wait * 2, LONGEST_RETRY_MS);
    }
  }

  /** Gives the reason why the connection ended. */
  async #serve(client: ServerClient, outer: AbortSignal, onUp: () => void): Promise<unknown> {
    const ended = new AbortController();
    const signal = AbortSignal.any([outer, ended.signal]);
    const lost = (cause: unknown): void =>
      ended.abort(new Error('The connection to the agent server was lost.', { cause }));
    const greeting = Promise.withResolvers<{ connectionId: string; redeliveryMs?: number }>();
    const tools = new ToolServer(this.#service, this.#orphans, async (body, sessionId) => {
      const headers = { [CONNECTION_HEADER]: (await greeting.promise).connectionId, [SESSION_HEADER]: sessionId };
      // A reply that cannot be posted is asked for again on the next connection.
      await client.request('POST', '/mcp', { body, headers }).catch(lost);
    });
    const follow = async (
      stream: AsyncIterable<EventSourceMessage>,
      onEvent: (event: EventSourceMessage) => void,
    ): Promise<void> => {
      for await (const event of stream) onEvent(event);
    };
    const over = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    over.catch(() => {});

    try {
      await tools.start();
      follow(await client.stream('/events', signal), (event) => this.#listener.chatEvent(event)).then(lost, lost);
      follow(await client.stream('/mcp', signal), ({ event, data }) => {
        const value: unknown = JSON.parse(data);
        if (event === 'connection') greeting.resolve(mcpStreamEvents.connection.parse(value));
        if (event === 'released') this.#listener.released(mcpStreamEvents.released.parse(value).sessionId);
        if (event !== 'message') return;
        const { sessionId, message } = mcpStreamEvents.message.parse(value);
        tools.receive(sessionId, message);
      }).then(lost, lost);

      const { connectionId, redeliveryMs } = await Promise.race([greeting.promise, over]);
      this.connection = { id: connectionId, client };
      this.#tools = tools;
      await Promise.race([this.#listener.connected(this.connection), over]);
      this.#orphans.reconnected(redeliveryMs);
      onUp();
      return await over;
    } catch (error) {
      return error;
    } finally {
      ended.abort();
      this.#orphans.disconnected();
      await tools.close();
    }
  }
}
