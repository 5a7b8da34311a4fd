// Everything in this folder runs on Node 20, and before any package is installed.
import { delimiter, dirname } from 'node:path';
import { ensureBrowser } from './browser.js';
import { ensureBuild } from './build.js';
import { commands, readCommandLine } from './commands.js';
import { ensureTeamServers } from './debian.js';
import { ensureDependencies, hasDependencies } from './dependencies.js';
import { answerVersion, enter, prepareOrExit } from './enter.js';
import { helpFromManual } from './help.js';

/**
 * Prepares whatever a checkout's command needs and is missing, then runs it. Only the command writes to standard output.
 * @param {keyof typeof commands} name
 * @param {string[]} args
 */
export async function bootstrap(name, args) {
  if (name === 'start' && (answerVersion(args) || answerEarlyHelp(args))) return;
  const { entry, needs } = commands[name];
  await prepareOrExit(async () => {
    process.env.PATH = `${dirname(process.execPath)}${delimiter}${process.env.PATH}`;
    const { browser, build, team } = needs(args);
    if (browser) await ensureBrowser();
    if (team) await ensureTeamServers();
    await ensureDependencies();
    if (build) await ensureBuild();
  });
  if (entry) await enter(entry, args);
}

/** @param {string[]} args */
function answerEarlyHelp(args) {
  const { command, help } = readCommandLine(args);
  if (!help || hasDependencies()) return false;
  console.log(helpFromManual(command));
  return true;
}
