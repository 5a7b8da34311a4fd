import type { Context } from 'hono';
import { streamSSE, type SSEStreamingApi } from 'hono/streaming';
import { HEARTBEAT_MS } from '../../lib/protocol/mcp.ts';
import type { Services } from './context.ts';

/** Streams until `serve` returns. Its signal aborts when the client leaves or the server closes. */
export function openStream(
  c: Context,
  { closing, log }: Services,
  serve: (stream: SSEStreamingApi, ended: AbortSignal) => Promise<void>,
): Response {
  // nginx would otherwise hold events back.
  c.header('X-Accel-Buffering', 'no');
  return streamSSE(c, async (stream) => {
    const ended = AbortSignal.any([c.req.raw.signal, closing]);
    const heartbeat = setInterval(() => void stream.write(':\n\n'), HEARTBEAT_MS);
    try {
      await serve(stream, ended);
    } catch (error) {
      if (!ended.aborted) log.warn({ route: c.req.path, error }, 'stream failed');
    } finally {
      clearInterval(heartbeat);
    }
  });
}
