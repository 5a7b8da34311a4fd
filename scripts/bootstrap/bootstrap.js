// Everything in this folder runs on Node 20, and before any package is installed.
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensureBrowser } from './browser.js';
import { ensureBuild } from './build.js';
import { commands } from './commands.js';
import { ensureDependencies } from './dependencies.js';
import { ensureNode } from './node.js';
import { ROOT, run } from './steps.js';

/**
 * Prepares whatever the command needs and is missing, then runs it. Only the command writes to standard output.
 * @param {keyof typeof commands} name
 * @param {string[]} args
 */
export async function bootstrap(name, args) {
  const { entry, needs } = commands[name];
  try {
    const node = await ensureNode();
    process.env.PATH = `${dirname(node)}${delimiter}${process.env.PATH}`;
    if (node !== process.execPath) process.exit(await run(node, process.argv.slice(1), { stdio: 'inherit' }));

    const { browser, build } = needs(args);
    if (browser) await ensureBrowser();
    await ensureDependencies();
    if (build) await ensureBuild();
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
  if (!entry) return;
  process.argv = [process.execPath, join(ROOT, entry), ...args];
  await import(pathToFileURL(join(ROOT, entry)).href);
}
