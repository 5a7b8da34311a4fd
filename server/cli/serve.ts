import { teamDatabaseUrl } from './places.ts';
import { runServer, type ServeOptions } from './run-server.ts';
import { serveTeam } from './serve-team.ts';
import { print, tell, watchForStop } from './terminal.ts';

export async function serve(options: ServeOptions): Promise<void> {
  const stop = watchForStop();
  const databaseUrl = teamDatabaseUrl();
  if (databaseUrl) return serveTeam(options, databaseUrl, stop.requested);

  await using running = new AsyncDisposableStack();
  const server = await runServer(running, options);

  const printCode = async (): Promise<void> => print(`Pairing code: ${await server.createPairingCode()}\n`);
  print(`Server: ${options.publicUrl ?? server.url}\n`);
  if (server.callbackUrl !== undefined) print(`Callbacks: ${server.callbackUrl}\n`);
  await printCode();
  tell("Enter both in the extension's side panel. A code works once, and only for a few minutes.");
  if (process.stdin.isTTY) {
    tell('Press Enter for a new code, or Ctrl+C to stop.');
    process.stdin.on('data', () => void printCode().catch((error: Error) => tell(error.message))).unref();
  }
  await stop.requested;
}
