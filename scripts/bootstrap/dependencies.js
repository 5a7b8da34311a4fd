import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, step } from './steps.js';

/** npm's own record of what it installed, which it writes last. */
const INSTALLED = 'node_modules/.package-lock.json';

export async function ensureDependencies() {
  if (matchesLockfile()) return;
  const command = ['npm', 'ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  // On Windows npm is a batch file.
  await step('Installing the packages', process.platform === 'win32' ? ['cmd', '/c', ...command] : command);
}

function matchesLockfile() {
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
