import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Context } from 'hono';
import { HEARTBEAT_MS } from '../../lib/protocol/mcp.ts';
import { Changes } from '../changes.ts';
import { cutSlowReader } from '../operations/watch-requests.ts';
import type { Authenticated, Services } from './context.ts';

/** A writer that does not wait gets this far ahead of its reader. It leaves room for the largest message. */
const MAX_UNREAD_BYTES = 32 * 1024 * 1024;

/** Each write resolves once the client has room for more, or the stream has ended. */
type Write = (text: string) => Promise<void>;

/** Streams until `serve` returns. Its signal aborts when the client leaves or is cut off, or the server closes. */
export function openStream(
  c: Context<Authenticated>,
  services: Services,
  serve: (write: Write, ended: AbortSignal) => Promise<void>,
): Response {
  const { closing, log } = services;
  const { outgoing } = c.env;
  const ended = new AbortController();
  const end = (): void => ended.abort();
  const drains = new Changes();
  outgoing.on('drain', () => drains.notify()).once('close', end);
  closing.addEventListener('abort', end);
  if (closing.aborted || outgoing.destroyed) end();

  async function write(text: string): Promise<void> {
    if (outgoing.destroyed || outgoing.writableEnded) return;
    if (outgoing.writableLength > MAX_UNREAD_BYTES) return cutSlowReader(outgoing, services);
    if (!outgoing.write(text)) await drains.until(() => !outgoing.writableNeedDrain || undefined, ended.signal);
  }

  // Without the last header, nginx would hold events back.
  const headers = { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-cache', 'X-Accel-Buffering': 'no' };
  outgoing.writeHead(200, headers).flushHeaders();
  const heartbeat = setInterval(() => void write(':\n\n'), HEARTBEAT_MS);
  void serve(write, ended.signal)
    .catch((error: unknown) => {
      if (!ended.signal.aborted) log.warn({ route: c.req.path, error }, 'stream failed');
    })
    .finally(() => {
      clearInterval(heartbeat);
      closing.removeEventListener('abort', end);
      outgoing.end();
    });
  return RESPONSE_ALREADY_SENT;
}
