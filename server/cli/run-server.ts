import { mkdir } from 'node:fs/promises';
import { startServer, type RunningServer } from '../server.ts';
import { type CallbackOptions, listenerOptions } from './callback-options.ts';
import { announceInstance } from './instance.ts';

export interface ServeOptions extends CallbackOptions {
  dataDir: string;
  host: string;
  port: number;
  publicUrl?: string;
  extensionId?: string;
}

/** Starts the agent server where the other commands can find it, until `running` is disposed of. */
export async function runServer(running: AsyncDisposableStack, options: ServeOptions): Promise<RunningServer> {
  const { dataDir, host, port, publicUrl, extensionId } = options;
  const callbacks = listenerOptions(options);
  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch((error: Error) => {
    throw new Error(`Cannot use ${dataDir} as the data folder (${error.message}). Give another --data-dir.`);
  });

  const server = await startServer({ dataDir, host, port, publicUrl, extensionId, callbacks, env: process.env });
  running.defer(() => server.close());
  running.use(announceInstance(dataDir, server));
  return server;
}
