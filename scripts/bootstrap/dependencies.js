import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, step } from './steps.js';

/** npm's own record of what it installed, which it writes last. */
const INSTALLED = 'node_modules/.package-lock.json';

/** Under `npm pack --dry-run` or `npm install --global`, this npm would inherit those options, and run `prepare` again. */
const HERE_AND_NOW = ['--prefix=.', '--no-global', '--location=project', '--no-dry-run', '--ignore-scripts'];

export async function ensureDependencies() {
  if (hasDependencies()) return;
  const command = ['npm', 'ci', ...HERE_AND_NOW, '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  // On Windows npm is a batch file.
  await step('Installing the packages', process.platform === 'win32' ? ['cmd', '/c', ...command] : command);
}

export function hasDependencies() {
  if (!existsSync(join(ROOT, INSTALLED))) return false;
  const installed = packagesIn(INSTALLED);
  return Object.entries(packagesIn('package-lock.json')).every(([path, { version, optional }]) =>
    installed[path] ? installed[path].version === version : optional || path === '',
  );
}

/**
 * @param {string} lockfile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesIn(lockfile) {
  return JSON.parse(readFileSync(join(ROOT, lockfile), 'utf8')).packages;
}
