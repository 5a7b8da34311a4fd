import { request } from 'node:http';
import { startTarget } from './target.ts';

/** Stands between the extension and its agent server: it sees all that the server is told, and can cut in. */
export async function startRelay(serverUrl: string) {
  let target = serverUrl;
  const streams = new Map();
  const relay = await startTarget(({ method, url, headers, body }, response) => {
    const { host } = new URL(target);
    const onward = request(target + url, { method, headers: { ...headers, host } }, (reply) => {
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      if (reply.headers['content-type']?.includes('event-stream')) streams.set(url, { reply, response });
      reply.on('error', () => response.destroy()).pipe(response);
    });
    onward.on('error', () => response.destroy()).end(body);
    response.on('close', () => onward.destroy());
  });

  return {
    ...relay,
    /** Sends later requests to another server, as a load balancer does. */
    moveTo(url: string) {
      target = url;
    },
    cut(path: '/api/v1/mcp' | '/api/v1/events') {
      streams.get(path)?.response.destroy();
    },
    /** Leaves the streams open but silent, as they are after a laptop's sleep. */
    silence() {
      for (const { reply, response } of streams.values()) reply.unpipe(response);
    },
    /** Sends a JSON-RPC message down, as a server that does not keep to the rules could. */
    inject(message) {
      const data = JSON.stringify({ sessionId: 'outside', message: { jsonrpc: '2.0', ...message } });
      streams.get('/api/v1/mcp').response.write(`event: message\ndata: ${data}\n\n`);
    },
    replyTo: (id) =>
      relay.requests
        .filter(({ method, url }) => method === 'POST' && url === '/api/v1/mcp')
        .map(({ body }) => JSON.parse(body.toString()))
        .find((message) => message.id === id),
  };
}
