import { runServer, type ServeOptions } from './run-server.ts';
import { print, tell, watchForStop } from './terminal.ts';

export async function serve(options: ServeOptions): Promise<void> {
  const stop = watchForStop();
  await using running = new AsyncDisposableStack();
  const server = await runServer(running, options);

  const printCode = (): void => print(`Pairing code: ${server.createPairingCode()}\n`);
  print(`Server: ${options.publicUrl ?? server.url}\n`);
  if (server.callbackUrl !== undefined) print(`Callbacks: ${server.callbackUrl}\n`);
  printCode();
  tell("Enter both in the extension's side panel. A code works once, and only for a few minutes.");
  if (process.stdin.isTTY) {
    tell('Press Enter for a new code, or Ctrl+C to stop.');
    process.stdin.on('data', printCode).unref();
  }
  await stop.requested;
}
