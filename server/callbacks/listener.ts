import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Logger } from 'pino';
import { CALLBACK_REPLY, type ListenerPlace, type ReceivedRequest } from '../../lib/protocol/callbacks.ts';
import { listen, stopListening } from '../http/listen.ts';
import { RateLimit } from '../operations/rate-limit.ts';
import { type CallbackStore, ID_LENGTH } from './store.ts';

export interface ListenerOptions {
  /** 0 picks a free one. */
  port: number;
  host?: string;
  /** The address by which targets reach it, where that is not `host` and `port`. */
  publicUrl?: string;
}

export interface Listener extends AsyncDisposable {
  place: ListenerPlace;
}

const MOST_BODY_KIB = 32;
const MOST_CONNECTIONS = 256;
const MOST_A_SECOND_EACH = 500;
const REQUEST_LIMIT_MS = 10_000;
const SWEEP_MS = 3600_000;
const ADDRESS = new RegExp(`^/([\\da-f]{${ID_LENGTH}})`, 'i');

const REPLY_HEADERS = {
  'Content-Type': 'text/plain',
  'Content-Length': CALLBACK_REPLY.length,
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
  Connection: 'close',
};

/** A server that anyone may reach. It has no routes, and its reply is the same whatever it is sent. */
export async function startListener(options: ListenerOptions, store: CallbackStore, log: Logger): Promise<Listener> {
  const publicOrigin = parsePublicOrigin(options.publicUrl);
  const peers = new RateLimit(MOST_A_SECOND_EACH, 1);
  const warn = (error: unknown): void => log.warn({ error }, 'callback listener');

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, id] = ADDRESS.exec(URL.parse(request.url ?? '', 'http://listener')?.pathname ?? '') ?? [];
    if (id !== undefined) {
      // It is read first, because what has come is discarded once its sender breaks off.
      const received = await read(request);
      if (await peers.admits(received.from)) await store.receive(id.toLowerCase(), received).catch(warn);
    }
    response.writeHead(200, REPLY_HEADERS).end(CALLBACK_REPLY);
  }

  const limits = { requestTimeout: REQUEST_LIMIT_MS, connectionsCheckingInterval: 1000, maxHeaderSize: 16 * 1024 };
  const server = createServer({ ...limits, requireHostHeader: false }, (request, response) => {
    answer(request, response).catch(warn);
  });
  server.maxConnections = MOST_CONNECTIONS;
  server.setTimeout(REQUEST_LIMIT_MS);

  const { host = '127.0.0.1', port } = options;
  const { local, everywhere } = await listen(server, host, port).catch(({ cause }: Error) => {
    const mend = 'Choose another --callback-port or --callback-host.';
    throw new Error(`Cannot listen for callbacks on ${host} port ${port} (${String(cause)}). ${mend}`, { cause });
  });
  if (everywhere && publicOrigin === undefined) {
    await stopListening(server);
    throw new Error('The callback listener is on every interface. Say which address targets use with --callback-url.');
  }
  const sweeping = setInterval(() => void store.dropExpired().catch(warn), SWEEP_MS);
  return {
    place: { url: publicOrigin ?? local.origin, port: Number(local.port || 80) },
    [Symbol.asyncDispose]: () => {
      clearInterval(sweeping);
      return stopListening(server);
    },
  };
}

/** A whole origin is kept out of the scope, so the listener cannot share one under a path. */
function parsePublicOrigin(text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new Error('--callback-url must be an address with no path, such as http://callbacks.example.com:9081.');
}

/** A request that is too long or breaks off is evidence too, so what came of it is kept. */
async function read(request: IncomingMessage): Promise<ReceivedRequest> {
  const { method = '', url: target = '', rawHeaders, socket } = request;
  const headers = rawHeaders.flatMap((name, index): [string, string][] =>
    index % 2 === 0 ? [[name, rawHeaders[index + 1] ?? '']] : [],
  );
  const head = { at: Date.now(), from: socket.remoteAddress ?? '', method, target, headers };
  const chunks: Buffer[] = [];
  let size = 0;
  let incomplete: string | undefined;
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      chunks.push(chunk);
      size += chunk.length;
      if (size <= MOST_BODY_KIB * 1024) continue;
      incomplete = `the listener keeps only the first ${MOST_BODY_KIB} KiB`;
      break;
    }
  } catch {
    incomplete = 'the sender broke off, or was too slow';
  }
  const body = Buffer.concat(chunks, Math.min(size, MOST_BODY_KIB * 1024)).toString('base64');
  return { ...head, body, incomplete };
}
