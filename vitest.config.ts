import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { LONG } from './tests/support/long.ts';

// Tests start the command line well over a hundred times.
process.env.NODE_COMPILE_CACHE ??= join(import.meta.dirname, 'node_modules/.cache/compiled');

const IN_BROWSER = {
  // The first lets Playwright see the side panel. The second spares it a report of all that the worker fetches.
  env: { PW_CHROMIUM_ATTACH_TO_OTHER: '1', PLAYWRIGHT_DISABLE_SERVICE_WORKER_NETWORK: '1' },
  fileParallelism: false,
  isolate: false,
  testTimeout: 90_000,
  hookTimeout: 90_000,
  expect: { poll: { timeout: 15_000, interval: 100 } },
};

const IN_NODE = {
  // The extension uses Uint8Array's Base64 and hex methods, which Node 24 lacks.
  setupFiles: ['tests/support/byte-methods.ts'],
  // Loading the modules afresh for each file would take a third of the time.
  isolate: false,
  unstubEnvs: true,
  unstubGlobals: true,
};

/** It waits for six minutes, so it has a project of its own, which runs beside the others. */
const IDLE_TEST = 'tests/browser/idle.test.ts';
/** These follow it. They mostly wait too, for heartbeats to lapse, connections to come back, and tasks at their pace. */
const WAITING_TESTS = 'tests/browser/{replicas,recovery,faults,tasks,crawl}.test.ts';

/** The server's tests run on both databases, but for those of a laptop's commands and files, and of the demo. */
const WITHOUT_DATABASE = ['tests/server/{cli,demo,find-browser,migration,outside-settings,shortcut}*'];

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...IN_NODE,
          name: 'unit',
          include: ['tests/unit/**/*.test.{ts,tsx}', 'tests/server/**/*.test.ts'],
          testTimeout: 20_000,
        },
      },
      {
        test: {
          ...IN_NODE,
          name: 'postgres',
          include: ['tests/server/**/*.test.ts'],
          exclude: WITHOUT_DATABASE,
          globalSetup: ['tests/support/postgres-setup.ts'],
          testTimeout: 30_000,
        },
      },
      {
        test: {
          ...IN_BROWSER,
          name: 'browser',
          include: ['tests/browser/**/*.test.ts'],
          exclude: [IDLE_TEST, WAITING_TESTS, ...(LONG ? [] : ['tests/browser/audit-shop.test.ts'])],
        },
      },
      { test: { ...IN_BROWSER, name: 'install', include: ['tests/install/*.test.ts'], testTimeout: 600_000 } },
      { test: { ...IN_BROWSER, name: 'idle', include: [IDLE_TEST] } },
      { test: { ...IN_BROWSER, name: 'waiting', include: [WAITING_TESTS] } },
    ],
  },
});
