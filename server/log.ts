import { hostname } from 'node:os';
import { join } from 'node:path';
import { destination, pino, stdTimeFunctions, type Logger } from 'pino';

const serializers = { error: withoutMessage };
const MAX_UNWRITTEN_BYTES = 16 * 1024 * 1024;

export function openLog(dataDir: string): { log: Logger; closeLog: () => void } {
  const file = destination({ dest: join(dataDir, 'server.log'), sync: true, mode: 0o600 });
  const log = pino({ base: null, serializers }, file);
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

/** A team server's. If its collector falls far behind, lines are dropped and the server carries on. */
export function logToStandardOutput(): Logger {
  const output = destination({ dest: 1, sync: false, maxLength: MAX_UNWRITTEN_BYTES });
  output.on('error', () => {});
  const formatters = { level: (level: string) => ({ level }) };
  return pino({ base: { host: hostname() }, timestamp: stdTimeFunctions.isoTime, formatters, serializers }, output);
}

/** An error's message and fields may quote a prompt or a key, so only its kind and its place are logged. */
function withoutMessage(error: unknown): object {
  if (!(error instanceof Error)) return { name: typeof error };
  const frames = error.stack?.replace(error.message, '').match(/(?<=^ +at ).+/gm);
  return { name: error.name, code: codeOf(error) ?? codeOf(error.cause), frames };
}

/** Such as ECONNREFUSED, or PostgreSQL's 57P01. */
function codeOf(error: unknown): string | undefined {
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  return /^\w{1,40}$/.test(code) ? code : undefined;
}
