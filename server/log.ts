import { join } from 'node:path';
import { destination, pino, type Logger } from 'pino';

export function openLog(dataDir: string): { log: Logger; closeLog: () => void } {
  const file = destination({ dest: join(dataDir, 'server.log'), sync: true, mode: 0o600 });
  const log = pino({ base: null, serializers: { error: withoutMessage } }, file);
  // A full disk must not take the server down by way of its log.
  file.on('error', () => {});
  return {
    log,
    closeLog: () => {
      log.level = 'silent';
      file.end();
    },
  };
}

/** An error's message and fields may quote a prompt or a key, so only its kind and its place are logged. */
function withoutMessage(error: unknown): object {
  if (!(error instanceof Error)) return { name: typeof error };
  const frames = error.stack?.replace(error.message, '').match(/(?<=^ +at ).+/gm);
  return { name: error.name, code: 'code' in error ? error.code : undefined, frames };
}
