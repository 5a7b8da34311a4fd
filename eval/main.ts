import { resolve } from 'node:path';
import { Argument, Command, InvalidArgumentError } from '@commander-js/extra-typings';
import envPaths from 'env-paths';
import { folder } from '../server/cli/option-values.ts';
import { print, tell } from '../server/cli/terminal.ts';
import { flawTasks } from './tasks/flaws.ts';
import { judgementTasks } from './tasks/judgement.ts';
import { readingTasks } from './tasks/reading.ts';
import { sendingTasks } from './tasks/sending.ts';

const TASKS = [...readingTasks, ...sendingTasks, ...flawTasks, ...judgementTasks];
const NAMES = TASKS.map(({ name }) => name);

function positive(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('Give a number above zero.');
  return Number(text);
}

const stamp = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
const program = new Command('npm run eval --')
  .description('Scores the configured model on tasks in the practice shop.')
  .addArgument(new Argument('[tasks...]', 'the tasks to run; all by default').choices(NAMES))
  .option('--reference', 'play the scripted solutions, and two agents that do no work, in place of a model')
  .option('--list', 'list the tasks')
  .option('--seconds <n>', 'the most time for one task', positive, 300)
  .option(
    '--out <dir>',
    'where the transcripts go',
    folder,
    resolve(import.meta.dirname, `../test-results/eval/${stamp}`),
  )
  .option('--data-dir <dir>', 'where the saved model is', folder, envPaths('sidescope', { suffix: '' }).data)
  .parse();

const chosen = TASKS.filter(({ name }) => program.args.length === 0 || program.args.includes(name));
try {
  if (program.opts().list) {
    const sites = { shop: 'SHOP', elsewhere: 'ELSEWHERE' };
    for (const task of chosen) print(`${task.name.padEnd(20)}  ${task.question(sites)}\n`);
  } else if (!(await (await import('./run.ts')).runTasks(chosen, program.opts()))) {
    process.exitCode = 1;
  }
} catch (error) {
  tell(error instanceof Error ? error.message : String(error));
  process.exitCode = 1;
}
