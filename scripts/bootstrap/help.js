import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './steps.js';

/**
 * The manual's list of commands, and its section on the one asked about. This stands in for the program's own help
 * in a fresh clone, where that would first have to install every package.
 * @param {string} command
 */
export function helpFromManual(command) {
  const [overview, ...sections] = readFileSync(join(ROOT, 'docs/command-line.md'), 'utf8').split(/^(?=##+ )/m);
  const section = sections.find((text) => text.split('\n', 1)[0].split(/\W+/).includes(command));
  return `${overview}${section ?? ''}There is more in docs/command-line.md.`;
}
