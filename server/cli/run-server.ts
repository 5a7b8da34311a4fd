import { loadOwnerToken } from '../auth/tokens.ts';
import { startServer, type RunningServer, type ServerOptions } from '../server.ts';
import { type CallbackOptions, listenerOptions } from './callback-options.ts';
import { announceInstance, type Instance } from './instance.ts';
import { makeDataDir } from './places.ts';

export interface ServeOptions extends CallbackOptions {
  dataDir: string;
  host: string;
  port: number;
  publicUrl?: string;
  extensionId?: string;
}

export async function prepareServer(options: ServeOptions): Promise<ServerOptions> {
  const { dataDir, host, port, publicUrl, extensionId } = options;
  const callbacks = listenerOptions(options);
  await makeDataDir(dataDir);
  return { dataDir, host, port, publicUrl, extensionId, callbacks, env: process.env };
}

/** Starts the agent server where the other commands can find it, until `running` is disposed of. */
export async function runServer(
  running: AsyncDisposableStack,
  options: ServeOptions,
): Promise<RunningServer & Instance> {
  const server = running.adopt(await startServer(await prepareServer(options)), (started) => started.close());
  const instance = { ...server, token: loadOwnerToken(options.dataDir) };
  running.use(announceInstance(options.dataDir, instance));
  return instance;
}
