#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { answerVersion, enter, prepareOrExit } from './bootstrap/enter.js';
import { ROOT } from './bootstrap/steps.js';

const args = process.argv.slice(2);
if (existsSync(join(ROOT, 'server/main.ts'))) {
  // A checkout, as after `npm link`.
  await (await import('./bootstrap/bootstrap.js')).bootstrap('start', args);
} else if (!answerVersion(args)) {
  await prepareOrExit();
  process.env.SIDESCOPE_EXTENSION_DIR ||= join(ROOT, 'dist/extension');
  await enter('dist/main.js', args);
}
