import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findInstance } from '../../server/cli/instance.ts';

/** `npm test` gives the bundle that users install, which starts in a third of the time. */
const MAIN = process.env.SIDESCOPE_TEST_MAIN ?? join(import.meta.dirname, '../../server/main.ts');

export type Env = Record<string, string | undefined>;

/** The model settings of whoever runs the tests must never reach the program under test. */
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^SIDESCOPE_MODEL|_API_KEY$/.test(name)),
);

/** Runs the real command line as a child process. */
export function runCommand(args: string[], env: Env = {}) {
  const child = spawn(process.execPath, [MAIN, ...args], { env: { ...inherited, ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (chunk) => (output.stdout += chunk));
  child.stderr.setEncoding('utf8').on('data', (chunk) => (output.stderr += chunk));
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));

  return {
    /** What it has printed so far. */
    output,
    ended,
    /** Waits until standard output matches, and rejects with its complaint if it ends first. */
    printed: (pattern: RegExp) =>
      new Promise<RegExpExecArray>((resolve, reject) => {
        const look = () => {
          const match = pattern.exec(output.stdout);
          if (match) resolve(match);
        };
        look();
        child.stdout.on('data', look);
        void ended.then(({ status }) => reject(new Error(`sidescope ended with status ${status}: ${output.stderr}`)));
      }),
    kill: (signal: NodeJS.Signals = 'SIGTERM') => {
      child.kill(signal);
      return ended;
    },
  };
}

/** Runs `serve` until it is killed. Give the same `dataDir` and `port` to restart it. */
export async function runServe({ dataDir, port = 0, env }: { dataDir: string; port?: number; env?: Env }) {
  const command = runCommand(['serve', '--data-dir', dataDir, '--port', String(port)], env);
  const [, pairingCode] = await command.printed(/Pairing code: (\S+)\n/);
  const { url, token } = await findInstance(dataDir);
  return { ...command, url, token, port: Number(new URL(url).port), pairingCode };
}

/** A new empty folder, and the function that removes it. */
export function scratchFolder() {
  const path = mkdtempSync(join(tmpdir(), 'sidescope-test-'));
  return { path, remove: () => rmSync(path, { recursive: true, force: true, maxRetries: 5 }) };
}
