import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { watchForStop } from '../server/cli/terminal.ts';
import { bundleServer } from './release/bundle-server.ts';

const ROOT = join(import.meta.dirname, '..');

/** Not `dist`, which the install tests make afresh meanwhile. */
const BUNDLE = join(ROOT, '.bundle');

const CHECKS = [['oxlint'], ['oxfmt', '--check'], ['tsc'], ['knip']];

const vitestReport = z.object({ numTotalTests: z.number(), numPassedTests: z.number(), numFailedTests: z.number() });

const { signal } = watchForStop();
const totals = { passed: 0, failed: 0, skipped: 0 };
const failedSteps: string[] = [];

async function succeeds(title: string, command: string[]): Promise<boolean> {
  console.log(`\n== ${title}`);
  const [program = '', ...args] = command;
  const options = { cwd: ROOT, shell: process.platform === 'win32', signal };
  // Windows' shell would split a path at its spaces, so none names the checkout's own folder.
  const child = spawn(join('node_modules/.bin', program), args, { ...options, stdio: 'inherit' });
  const [status] = await once(child, 'exit').catch((error: Error) => {
    console.error(error.message);
    process.exit(1);
  });
  if (status !== 0) failedSteps.push(title);
  return status === 0;
}

async function runProject(project: string, filters: string[]): Promise<void> {
  const reportFile = join('test-results', `${project}.json`);
  await rm(join(ROOT, reportFile), { force: true });
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${reportFile}`];
  const selection = filters.length > 0 ? ['--passWithNoTests', ...filters] : [];
  const ok = await succeeds(`${project} tests`, ['vitest', 'run', '--project', project, ...reporters, ...selection]);
  const report = await readFile(join(ROOT, reportFile), 'utf8').then(
    (text) => vitestReport.parse(JSON.parse(text)),
    () => ({ numTotalTests: 0, numPassedTests: 0, numFailedTests: 0 }),
  );
  totals.passed += report.numPassedTests;
  // A file that does not load fails the run without failing any test.
  totals.failed += Math.max(report.numFailedTests, ok ? 0 : 1);
  totals.skipped += report.numTotalTests - report.numPassedTests - report.numFailedTests;
}

async function runChecks(): Promise<void> {
  for (const check of CHECKS) {
    if (!(await succeeds(check.join(' '), check))) totals.failed++;
  }
}

const { values, positionals: filters } = parseArgs({ allowPositionals: true, options: { long: { type: 'boolean' } } });
if (values.long) process.env.SIDESCOPE_TEST_LONG = '1';

async function inTurn(...projects: string[]): Promise<void> {
  for (const project of projects) await runProject(project, filters);
}

await bundleServer(join(ROOT, 'server'), BUNDLE);
process.env.SIDESCOPE_TEST_MAIN = join(BUNDLE, 'main.js');
// Tests in a browser often wait, so the others run beside them.
await Promise.all([
  inTurn('browser'),
  runChecks().then(() => inTurn('unit', 'postgres', 'install')),
  inTurn('idle', 'waiting'),
]);

if (failedSteps.length > 0) console.log(`\nFailed: ${failedSteps.join(', ')}`);
console.log(`\n${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`);
process.exitCode = totals.failed > 0 ? 1 : 0;
