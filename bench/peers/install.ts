import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';

const FOLDER = join(envPaths('sidescope', { suffix: '' }).cache, 'bench');

/** The `bin` folder of a conda-forge package, installed on first use. */
export function fromCondaForge(name: string): string {
  const prefix = join(FOLDER, name);
  if (!existsSync(join(prefix, 'bin', name))) {
    console.error(`Installing ${name} in ${prefix} with micromamba…`);
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', name]);
  }
  return join(prefix, 'bin');
}

/** A program of an npm package, installed on first use. */
export function fromNpm(name: string, program: string): string {
  const prefix = join(FOLDER, program);
  const path = join(prefix, 'node_modules/.bin', program);
  if (!existsSync(path)) {
    console.error(`Installing ${name} in ${prefix}…`);
    execFileSync('npm', ['install', '--silent', '--ignore-scripts', '--prefix', prefix, name]);
  }
  return path;
}

/** A file of a Debian package. Those are installed for the whole machine, so that is left to its owner. */
export function fromDebian(name: string, path: string): string {
  if (!existsSync(path)) throw new Error(`${path} is missing. Install it with: sudo apt-get install ${name}`);
  return path;
}
