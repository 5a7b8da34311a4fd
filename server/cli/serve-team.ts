import { logToStandardOutput } from '../log.ts';
import { startServer } from '../server.ts';
import { prepareServer, type ServeOptions } from './run-server.ts';
import { restartWithSmallHeap } from './small-heap.ts';

/** One replica. It keeps no token and no model on its disk, and its standard output is its log. */
export async function serveTeam(options: ServeOptions, databaseUrl: string, stopped: Promise<void>): Promise<void> {
  restartWithSmallHeap();
  const log = logToStandardOutput();
  // Node would print the whole error, and a provider's holds the prompt.
  process.on('uncaughtException', (error) => {
    log.fatal({ error }, 'crashed');
    process.exit(1);
  });
  const server = await startServer({ ...(await prepareServer(options)), databaseUrl, team: { log } });
  await stopped;
  await server.drain().finally(() => server.close());
  log.info('stopped');
}
