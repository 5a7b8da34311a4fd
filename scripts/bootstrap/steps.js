import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Runs a program, passing our signals on to it, and gives its exit status as a shell would.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} options
 * @returns {Promise<number>}
 */
export async function run(program, args, options) {
  const child = spawn(program, args, options);
  // On Windows the console has told the child already, and any signal from us would end it without its clean-up.
  const forward = (signal) => process.platform === 'win32' || child.kill(signal);
  for (const signal of SIGNALS) process.on(signal, forward);
  try {
    const [status, signal] = await once(child, 'exit');
    return status ?? 128 + constants.signals[signal];
  } finally {
    for (const signal of SIGNALS) process.off(signal, forward);
  }
}

/**
 * Runs one step of the set-up in the project's folder, with all its output on standard error.
 * @param {string} doing
 * @param {string[]} command
 */
export async function step(doing, [program, ...args]) {
  console.error(`${doing}…`);
  const status = await run(program, args, { cwd: ROOT, stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`${doing} failed: "${[program, ...args].join(' ')}" ended with status ${status}.`);
}

/**
 * Whether the command can be run here, and succeeds.
 * @param {string[]} command
 */
export function works([program, ...args]) {
  return spawnSync(program, args, { stdio: 'ignore' }).status === 0;
}
