import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { step, works } from './steps.js';

const MAJOR = 24;

/**
 * The path of a Node that is new enough: the running one, or else conda-forge's, kept in the user's cache folder.
 * @returns {Promise<string>}
 */
export async function ensureNode() {
  if (Number.parseInt(process.versions.node) >= MAJOR) return process.execPath;

  const prefix = join(cacheFolder(), 'sidescope', `node-${MAJOR}`);
  const node = join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node');
  const complete = join(prefix, 'install-complete');
  if (existsSync(complete)) return node;

  const installer = ['micromamba', 'conda'].find((name) => works([name, '--version']));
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

function cacheFolder() {
  if (process.platform === 'win32') return process.env.LOCALAPPDATA || join(homedir(), 'AppData/Local');
  if (process.platform === 'darwin') return join(homedir(), 'Library/Caches');
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}
