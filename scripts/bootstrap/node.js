import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, posix, win32 } from 'node:path';
import { step, works } from './steps.js';

const MAJOR = 24;

/**
 * The path of a Node that is new enough: the running one, or else conda-forge's, kept in the user's cache folder.
 * @returns {Promise<string>}
 */
export async function ensureNode() {
  if (Number.parseInt(process.versions.node) >= MAJOR) return process.execPath;

  const prefix = join(cacheFolder(), `node-${MAJOR}`);
  const node = join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node');
  const complete = join(prefix, 'install-complete');
  if (existsSync(complete)) return node;

  // Set up for a shell, each is a function or a batch file, and its variable names the program itself.
  const installers = [process.env.MAMBA_EXE, 'micromamba', process.env.CONDA_EXE, 'conda'];
  const installer = installers.find((name) => name && works([name, '--version']));
  if (!installer) {
    throw new Error(
      `Sidescope needs Node ${MAJOR} or later, and this is ${process.version}. Install it from ` +
        'https://nodejs.org/, or install micromamba or conda, with which Sidescope fetches a copy of its own.',
    );
  }
  rmSync(prefix, { recursive: true, force: true });
  const from = ['--override-channels', '--channel', 'conda-forge', `nodejs=${MAJOR}`];
  await step(`Installing Node ${MAJOR} in ${prefix}`, [
    installer,
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    ...from,
  ]);
  writeFileSync(complete, '');
  return node;
}

/** Sidescope's own folder for what can be made again. */
export function cacheFolder({ platform, env } = process, home = homedir()) {
  if (platform === 'win32') return win32.join(env.LOCALAPPDATA || win32.join(home, 'AppData/Local'), 'sidescope/Cache');
  if (platform === 'darwin') return posix.join(home, 'Library/Caches/sidescope');
  return posix.join(env.XDG_CACHE_HOME || posix.join(home, '.cache'), 'sidescope');
}
