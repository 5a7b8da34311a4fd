// What a checkout and an installed copy both do before the program proper. Only this, node.js and steps.js are packed.
import { readFileSync } from 'node:fs';
import * as modules from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cacheFolder, ensureNode } from './node.js';
import { ROOT, run } from './steps.js';

/**
 * Prints the version if that is all that is asked, which needs neither a newer Node nor a library.
 * @param {string[]} args
 */
export function answerVersion(args) {
  const asked = args.length === 1 && ['--version', '-V'].includes(args[0]);
  if (asked) console.log(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).version);
  return asked;
}

/**
 * Runs `prepare` on a Node that is new enough. An older one hands the whole command over, and so never returns.
 * @param {() => Promise<void>} [prepare]
 */
export async function prepareOrExit(prepare) {
  try {
    const node = await ensureNode();
    if (node !== process.execPath) process.exit(await run(node, process.argv.slice(1), { stdio: 'inherit' }));
    await prepare?.();
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
}

/**
 * Loads one of the package's modules as the main program.
 * @param {string} entry
 * @param {string[]} args
 */
export async function enter(entry, args) {
  // Node's default place is in the temporary folder, where another user could plant code.
  modules.enableCompileCache(join(cacheFolder(), 'compiled'));
  process.argv = [process.execPath, join(ROOT, entry), ...args];
  await import(pathToFileURL(join(ROOT, entry)).href);
}
