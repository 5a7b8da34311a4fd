import { expect, test, vi } from 'vitest';
import { commands } from '../../scripts/bootstrap/commands.js';

test.each([
  ['', { browser: true, build: true }],
  ['--scope serve --demo', { browser: true, build: true }],
  ['--data-dir call start', { browser: true, build: true }],
  ['start --browser /opt/chrome', { browser: false, build: true }],
  ['--data-dir here call get_scope', {}],
  ['serve --port 0', {}],
  ['start --help', {}],
])('"npm start -- %s" prepares only what it needs', (line, needs) => {
  vi.stubEnv('SIDESCOPE_EXTENSION_DIR', undefined);
  expect(commands.start.needs(line.split(' ').filter(Boolean))).toEqual(needs);
});
