import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

interface ReceivedRequest {
  method: string;
  url: string;
  rawHeaders: string[];
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** When the head arrived, in milliseconds since the epoch. */
  at: number;
}

type Handler = (request: ReceivedRequest, response: ServerResponse) => unknown;

/** A loopback server that logs each request, and then hands it to `handler` with its body already read. */
export async function startTarget(handler: Handler = (_, response) => response.end('ok')) {
  const requests: ReceivedRequest[] = [];
  const server = createServer((incoming, response) => {
    const at = performance.timeOrigin + performance.now();
    const { method = '', url = '', rawHeaders, headers } = incoming;
    void buffer(incoming).then(
      (body) => {
        const request = { method, url, rawHeaders, headers, body, at };
        requests.push(request);
        return handler(request, response);
      },
      // A request that was cut short still reached the target.
      () => requests.push({ method, url, rawHeaders, headers, body: Buffer.alloc(0), at }),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    origin: `http://127.0.0.1:${port}`,
    port,
    requests,
    close: async () => {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

/** A loopback port that nothing listened on a moment ago. It is below those that the system hands out meanwhile. */
export async function freePort() {
  for (;;) {
    const port = randomInt(11_000, 32_768);
    const server = createServer().listen(port, '127.0.0.1');
    const isFree = await once(server, 'listening').then(
      () => true,
      () => false,
    );
    await once(server.close(), 'close');
    if (isFree) return port;
  }
}
