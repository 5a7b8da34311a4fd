import { type IncomingMessage, request as send, type ServerResponse } from 'node:http';

/** Passes a request on to a loopback port, with its headers as they are, and the answer back. */
export function relay(port: number, path: string, request: IncomingMessage, response: ServerResponse): void {
  const options = { host: '127.0.0.1', port, path, method: request.method, headers: request.headers };
  const onward = send(options, (answer) => {
    response.writeHead(answer.statusCode ?? 502, answer.rawHeaders);
    answer.on('error', () => response.destroy()).pipe(response);
  });
  request.pipe(onward.on('error', () => response.destroy()));
}
