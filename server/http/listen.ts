import { once } from 'node:events';
import type { Server } from 'node:http';
import { isIPv6 } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Addresses } from './guards.ts';

export async function listen(server: Server, host: string, port: number): Promise<Omit<Addresses, 'publicUrl'>> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const busy = cause instanceof Error && 'code' in cause && cause.code === 'EADDRINUSE';
    throw new Error(
      busy
        ? `Port ${port} is already in use on ${host}. Stop the program that holds it, or choose another with --port.`
        : `Cannot listen on ${host} port ${port} (${String(cause)}). Choose another --host or --port.`,
      { cause },
    );
  }
  const bound = server.address();
  if (bound === null || typeof bound === 'string') throw new Error('The server has no TCP address.');
  const everywhere = bound.address === '0.0.0.0' || bound.address === '::';
  const name = everywhere ? '127.0.0.1' : host;
  return { local: new URL(`http://${isIPv6(name) ? `[${name}]` : name}:${bound.port}`), everywhere };
}

/** Gives the streams, which have been told to end, one turn to do so cleanly, and then cuts whatever is left. */
export async function stopListening(server: Server): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  await nextTurn();
  server.closeAllConnections();
  await closed;
}
