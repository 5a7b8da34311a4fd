import { parseArgs } from 'node:util';

/** @typedef {{ browser?: boolean, build?: boolean, team?: boolean }} Needs */

/**
 * What each npm script runs, and what it needs besides Node and the packages.
 * @type {Record<string, { entry?: string, needs: (args: string[]) => Needs }>}
 */
export const commands = {
  start: { entry: 'server/main.ts', needs: commandLineNeeds },
  test: { entry: 'scripts/test.ts', needs: () => ({ browser: true, build: true, team: true }) },
  bench: { entry: 'bench/main.ts', needs: () => ({ browser: true, build: true, team: true }) },
  eval: { entry: 'eval/main.ts', needs: () => ({ browser: true, build: !process.env.SIDESCOPE_EXTENSION_DIR }) },
  faults: { entry: 'scripts/faults.ts', needs: () => ({ browser: true, build: true }) },
  build: { needs: () => ({ build: true }) },
  package: { entry: 'scripts/release/build-package.ts', needs: () => ({ build: true }) },
  zip: { entry: 'scripts/release/zip.ts', needs: () => ({}) },
};

/**
 * Only `start` opens a browser.
 * @param {string[]} args
 * @returns {Needs}
 */
function commandLineNeeds(args) {
  const { command, help, version, browser } = readCommandLine(args);
  if (command !== 'start' || help || version) return {};
  return { browser: !browser, build: !process.env.SIDESCOPE_EXTENSION_DIR };
}

/**
 * As much as the set-up must know. The command line itself judges the arguments later.
 * @param {string[]} args
 */
export function readCommandLine(args) {
  const options = {
    'data-dir': { type: 'string' },
    help: { type: 'boolean', short: 'h' },
    version: { type: 'boolean', short: 'V' },
  };
  const { values, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const [first, second] = tokens.filter((token) => token.name !== 'data-dir');
  const command = first?.kind === 'positional' ? first.value : 'start';
  return command === 'help' ? { command: second?.value ?? 'start', help: true } : { ...values, command };
}
