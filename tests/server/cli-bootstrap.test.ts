import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { commands } from '../../scripts/bootstrap/commands.js';
import { cacheFolder } from '../../scripts/bootstrap/node.js';
import { tempDir } from './harness.ts';

const ROOT = join(import.meta.dirname, '../..');

test.each([
  ['', { browser: true, build: true }],
  ['--scope serve --demo', { browser: true, build: true }],
  ['--data-dir call start', { browser: true, build: true }],
  ['start --browser /opt/chrome', { browser: false, build: true }],
  ['--data-dir here call get_scope', {}],
  ['serve --port 0', {}],
  ['start --help', {}],
  ['help start', {}],
  ['doctor', {}],
])('"npm start -- %s" prepares only what it needs', (line, needs) => {
  vi.stubEnv('SIDESCOPE_EXTENSION_DIR', undefined);
  expect(commands.start.needs(line.split(' ').filter(Boolean))).toEqual(needs);
});

test('a fresh clone gives its help and version, and lets npm install, without preparing anything', () => {
  const cwd = tempDir();
  for (const path of ['scripts', 'docs', 'package.json'])
    cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
  const node = (...args) => execFileSync(process.execPath, args, { cwd, env: {}, encoding: 'utf8' });
  expect(node('scripts/run.js', 'start', '--version')).toBe(`${manifest.version}\n`);
  expect(node('scripts/run.js', 'start', '--help')).toMatch(/`call TOOL.*`--demo`/s);
  expect(node('scripts/run.js', 'start', 'serve', '-h')).toContain('--public-url');
  expect(node('scripts/prepare.js')).toBe('');
  expect(readdirSync(cwd).toSorted()).toEqual(['docs', 'package.json', 'scripts']);
});

test.each([
  ['linux', {}, '/home/ann', '/home/ann/.cache/sidescope'],
  ['linux', { XDG_CACHE_HOME: '/cache' }, '/home/ann', '/cache/sidescope'],
  ['darwin', { XDG_CACHE_HOME: '/cache' }, '/Users/ann', '/Users/ann/Library/Caches/sidescope'],
  ['win32', { LOCALAPPDATA: 'D:\\Local' }, 'C:\\Users\\Ann', 'D:\\Local\\sidescope\\Cache'],
  ['win32', {}, 'C:\\Users\\Ann', 'C:\\Users\\Ann\\AppData\\Local\\sidescope\\Cache'],
])('the cache folder on %s with %j', (platform, env, home, folder) => {
  expect(cacheFolder({ platform, env }, home)).toBe(folder);
});

// The library that knows these reads the platform and the environment as it loads, so each case has a process.
test.each([
  ['linux', {}, '/home/ann/.local/share/sidescope'],
  ['linux', { XDG_DATA_HOME: '/data' }, '/data/sidescope'],
  ['darwin', {}, '/home/ann/Library/Application Support/sidescope'],
  ['win32', { LOCALAPPDATA: '/local' }, '/local/sidescope/Data'],
])('the data folder on %s with %j', (platform, env, folder) => {
  const source = `Object.defineProperty(process, 'platform', { value: '${platform}' });
    process.stdout.write((await import('./server/cli/program.ts')).program.opts().dataDir);`;
  const options = { cwd: ROOT, env: { HOME: '/home/ann', ...env }, encoding: 'utf8' };
  expect(execFileSync(process.execPath, ['--input-type=module', '--eval', source], options)).toBe(folder);
});
