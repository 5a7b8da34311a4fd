import type { EventSourceMessage } from 'eventsource-parser';
import { HEARTBEAT_MS } from '../protocol/mcp.ts';
import { errorReply } from '../protocol/sessions.ts';
import { eventsIn } from './event-stream.ts';

const REQUEST_LIMIT_MS = 30_000;

/** The server answered, and said no. */
export class ServerRefusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

interface Options {
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export class ServerClient {
  readonly url: string;
  readonly #token: string | undefined;

  constructor(url: string, token?: string) {
    this.url = url;
    this.#token = token;
  }

  /** Gives the reply's JSON, unchecked, or `undefined` for an empty reply. */
  async request(method: string, path: string, options: Options = {}): Promise<unknown> {
    const response = await this.#fetch(method, path, { ...options, signal: AbortSignal.timeout(REQUEST_LIMIT_MS) });
    const text = await response.text();
    return response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined;
  }

  /** Resolves once the server has accepted the stream. A stream that falls silent, as after sleep, throws. */
  async stream(path: string, signal: AbortSignal): Promise<AsyncIterable<EventSourceMessage>> {
    const silence = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const heard = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(new Error('The agent server fell silent.')), HEARTBEAT_MS * 2.5);
    };
    heard();
    const { body } = await this.#fetch('GET', path, { signal: AbortSignal.any([signal, silence.signal]) });
    if (!body) throw new Error('The agent server sent an empty stream.');
    return eventsIn(body, heard);
  }

  async #fetch(method: string, path: string, { body, headers, signal }: Options): Promise<Response> {
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: {
        ...(this.#token !== undefined && { authorization: `Bearer ${this.#token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: body === undefined ? undefined : JSON.stringify(body),
      cache: 'no-store',
      credentials: 'omit',
      redirect: 'error',
      signal,
    }).catch((cause: unknown) => {
      throw new Error(
        `Cannot reach the agent server at ${this.url}. Start it with "sidescope serve", or check the address.`,
        { cause },
      );
    });
    if (response.ok) return response;
    const reply = errorReply.safeParse(await response.json().catch(() => undefined));
    throw new ServerRefusal(
      response.status,
      reply.data?.error ?? `${this.url} answered ${response.status}. Is it a Sidescope server?`,
    );
  }
}
