import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const forbidden = [
  ['server', "import '../lib/core/scope.ts';"],
  ['server/cli', "import '../../lib/catalog/index.ts';"],
  ['lib/protocol', "import '../core/scope.ts';"],
  ['lib/core', "import '../catalog/index.ts';"],
  ['lib/core/secrets', "import '../../platform/tabs.ts';"],
  ['lib/catalog', "import '../tools/index.ts';"],
  ['lib/tools', "import '../engine/egress.ts';"],
  ['lib/tools', "import '../platform/tabs.ts';"],
  ['lib/client', "import '../engine/egress.ts';"],
  ['components', "import '../lib/tools/index.ts';"],
  ['components/chat', "import '../../lib/platform/tabs.ts';"],
  ['lib/engine', "import 'idb';"],
  ['lib/client', "import 'webextension-polyfill';"],
  ['entrypoints', "import 'wxt/browser';"],
  ['lib/tools', "void fetch('/');"],
  ['lib/engine', "void globalThis.fetch('/');"],
  ['components', 'chrome.runtime.reload();'],
  ['lib/core', "indexedDB.open('x');"],
];

const allowed = [
  ['server/cli', "import '../../lib/protocol/mcp.ts';"],
  ['server', "void fetch('/');"],
  ['lib/core/secrets', "import '../../protocol/mcp.ts';"],
  ['lib/tools', "import '../catalog/index.ts';"],
  ['lib/engine', "import '../platform/tabs.ts';"],
  ['lib/platform', "import 'idb'; void fetch('/'); chrome.runtime.reload();"],
  ['components', "import '../lib/client/worker.ts';"],
];

test('the linter refuses exactly the imports and globals that cross a layer', () => {
  const root = mkdtempSync(join(tmpdir(), 'sidescope-lint-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const config = readFileSync('.oxlintrc.json', 'utf8');
  writeFileSync(join(root, '.oxlintrc.json'), config.replace('"typeAware": true', '"typeAware": false'));
  const cases = [...forbidden, ...allowed];
  const fileOf = (index) => `${cases[index][0]}/case-${index}.ts`;
  cases.forEach(([, source], index) => {
    mkdirSync(dirname(join(root, fileOf(index))), { recursive: true });
    writeFileSync(join(root, fileOf(index)), source);
  });

  const oxlint = resolve('node_modules/oxlint/bin/oxlint');
  const { stdout } = spawnSync(process.execPath, [oxlint, '--format', 'json'], { cwd: root, encoding: 'utf8' });
  const refused = JSON.parse(stdout)
    .diagnostics.filter(({ code }) => code.includes('no-restricted'))
    .map(({ filename }) => filename);

  expect(cases.filter((_, index) => refused.includes(fileOf(index)))).toEqual(forbidden);
});
