import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, step } from './steps.js';

const SOURCE_FOLDERS = ['components', 'entrypoints', 'lib', 'public'];
const SOURCE_FILES = ['package.json', 'package-lock.json', 'tsconfig.json', 'wxt.config.ts'];

/** Inside the build, so that any other build, finished or not, removes it. */
const STAMP = join(ROOT, '.output/chrome-mv3/sources.sha256');

export async function ensureBuild() {
  const sources = hashSources();
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === sources) return;
  await step('Building the extension', [process.execPath, 'node_modules/wxt/bin/wxt.mjs', 'build']);
  writeFileSync(STAMP, sources);
}

function hashSources() {
  const nested = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  const hash = createHash('sha256');
  for (const path of [...SOURCE_FILES, ...nested].toSorted((a, b) => a.localeCompare(b))) {
    if (statSync(join(ROOT, path)).isFile()) hash.update(`\0${path}\0`).update(readFileSync(join(ROOT, path)));
  }
  return hash.digest('hex');
}
