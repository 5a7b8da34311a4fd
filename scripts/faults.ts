import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** `npm run faults -- [COUNT] [SEED]`: the long form of the fault test that `npm test` runs briefly. */
const [count = '200', seed = '1'] = process.argv.slice(2);
const { status } = spawnSync(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run', 'tests/browser/faults.test.ts'],
  {
    cwd: join(import.meta.dirname, '..'),
    env: { ...process.env, SIDESCOPE_FAULTS: count, SIDESCOPE_FAULT_SEED: seed },
    stdio: 'inherit',
  },
);
process.exitCode = status ?? 1;
