import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text as readText } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { EXTENSION_KEY } from '../../lib/protocol/extension.ts';
import manifest from '../../package.json' with { type: 'json' };
import { callTool } from '../../server/cli/call-tool.ts';
import { accounts } from '../../server/demo/records.ts';
import { scratchFolder } from '../support/command.ts';
import { attachDriver } from '../support/driver.ts';
import { startModel } from '../support/model.ts';
import { freePort } from '../support/target.ts';
import { citedId } from '../support/worker-api.ts';

const ROOT = join(import.meta.dirname, '../..');
const QUICKLY = ['--prefer-offline', '--no-audit', '--no-fund'];

/** The Node that ran `npm test`, which may be older than the one that runs the tests. */
const USERS_NODE = dirname(process.env.npm_node_execpath ?? process.execPath);

/** A user's shell: without what `npm test` and the tests' own settings add to it. */
function shell(nodeFolder: string) {
  const added = /^(npm_(?!config_)|npm_config_(local_)?prefix$|NODE_ENV$|SIDESCOPE_(MODEL|EXTENSION))|_API_KEY$/;
  const kept = Object.entries(process.env).filter(([name]) => !added.test(name));
  return { ...Object.fromEntries(kept), PATH: `${nodeFolder}${delimiter}${process.env.PATH}` };
}

const run = async (program, args, options) => (await promisify(execFile)(program, args, options)).stdout;

function scratch() {
  const { path, remove } = scratchFolder();
  onTestFinished(remove);
  return path;
}

/** Each file, with the time at which it was last written. */
function filesIn(cwd: string) {
  const files = globSync(['**', '.*', '**/.*/**'], { cwd }).map((path) => [path, lstatSync(join(cwd, path))]);
  return Object.fromEntries(files.filter(([, file]) => file.isFile()).map(([path, file]) => [path, file.mtimeMs]));
}

function expectBuildsOnly(installed: string) {
  const files = Object.keys(filesIn(installed));
  const allowed = /^(dist\/|scripts\/.*\.js$|(package\.json|README\.md|LICENSE)$)/;
  expect(files.filter((path) => !allowed.test(path) || /\.(tsx?|map)$/.test(path))).toEqual([]);
  const assets = Object.keys(filesIn(join(ROOT, 'server'))).filter((path) => !path.endsWith('.ts'));
  expect(files).toEqual(expect.arrayContaining(assets.map((path) => `dist/${path}`)));
  // The libraries are in the bundle. One listed here would be fetched for nothing: add it with `npm install -D`.
  expect(JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'))).not.toHaveProperty('dependencies');
}

async function expectMainJob(binary: string, installed: string, env) {
  const before = filesIn(installed);
  const model = await startModel(() => ({ text: 'Hello from the model.' }));
  onTestFinished(() => model.close());
  const options = { cwd: scratch(), env: { ...env, ...model.env } };
  const sidescope = (...args) => run(binary, [...args, '--data-dir', 'data'], options);
  expect(await run(binary, ['--version'], options)).toBe(`${manifest.version}\n`);

  const debugPort = await freePort();
  const args = `start --demo --headless --json --mode autonomous --data-dir data --port 0 --debug-port ${debugPort}`;
  const child = spawn(binary, args.split(' '), options);
  const [ended, complaint] = [once(child, 'close'), readText(child.stderr)];
  onTestFinished(() => child.kill() && ended);
  const { value: ready } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (!ready) throw new Error(await complaint);
  const { mcpUrl: url, token } = JSON.parse(ready);
  const call = async (name, input) => (await callTool({ url, token }, { name, arguments: input })).text;

  const page = (await attachDriver(debugPort)).context.pages().find((tab) => tab.url().startsWith('http:'));
  await page.getByLabel('Username').fill('alice');
  await page.getByLabel('Password').fill(accounts.alice.password);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByText('Ships to').nth(1).waitFor();

  const search = () => call('search_traffic', { query: 'path:/api/orders/1001 status:200' });
  await expect.poll(search).toMatch(/#\d+/);
  const replay = JSON.stringify({ id: citedId(await search()), url: '/api/orders/1002' });
  const replayed = await sidescope('call', 'replay_request', replay);
  expect(replayed).toContain('Bob Okafor');
  const title = 'Any customer can read any order';
  await call('create_finding', {
    title,
    severity: 'high',
    description: 'No owner check.',
    evidence: [citedId(replayed)],
  });
  expect(await sidescope('report', '--format', 'md')).toMatch(new RegExp(`${title}.*/api/orders/1002`, 's'));

  expect(await sidescope('ask', 'Hello')).toContain('Hello from the model.');
  expect(model.requests.join()).toContain('access-control');
  const { mcpServers } = JSON.parse(await sidescope('mcp', '--settings', 'cursor'));
  expect(mcpServers.sidescope.args[0]).toBe(join(installed, manifest.bin.sidescope));

  child.kill();
  expect(await ended).toEqual([0, null]);
  expect(filesIn(installed)).toEqual(before);
}

test("npm pack's tarball, installed in a project, runs the main job", async () => {
  const project = join(scratch(), 'my project');
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  const env = shell(dirname(process.execPath));
  await run('npm', ['pack', '--pack-destination', project], { cwd: ROOT, env });
  await run('npm', ['install', ...QUICKLY, `./sidescope-${manifest.version}.tgz`], { cwd: project, env });

  const installed = join(project, 'node_modules/sidescope');
  expectBuildsOnly(installed);
  await expectMainJob(join(project, 'node_modules/.bin/sidescope'), installed, env);
});

test('a git URL, installed globally, runs the main job', async () => {
  const [repository, prefix] = [scratch(), scratch()];
  const env = shell(USERS_NODE);
  // The working tree as it would be committed, so that a fault shows before the commit, and an ignored file is missed.
  const git = (...args) => run('git', ['--git-dir', repository, '--work-tree', ROOT, ...args], { cwd: ROOT, env });
  await run('git', ['init', '--bare', repository], { env });
  await git('add', '--all');
  await git('-c', 'user.name=Test', '-c', 'user.email=test@example.test', 'commit', '--no-gpg-sign', '-m', 'Test');
  const url = `git+${pathToFileURL(repository).href}`;
  await run('npm', ['install', ...QUICKLY, '--global', '--prefix', prefix, url], { cwd: prefix, env });

  const installed = join(prefix, 'lib/node_modules/sidescope');
  expectBuildsOnly(installed);
  await expectMainJob(join(prefix, 'bin/sidescope'), installed, env);
});

test("npm run zip gives the store an extension with icons and no key, and leaves the checkout's build alone", async () => {
  const archive = join(ROOT, `.output/sidescope-${manifest.version}-chrome.zip`);
  rmSync(archive, { force: true });
  await run('npm', ['run', 'zip'], { cwd: ROOT, env: shell(dirname(process.execPath)) });

  const read = (path) => readFileSync(join(ROOT, '.output', path));
  const store = JSON.parse(read('store/manifest.json'));
  const { key, ...unpacked } = JSON.parse(read('chrome-mv3/manifest.json'));
  expect({ key, store }).toEqual({ key: EXTENSION_KEY, store: unpacked });
  expect(store.version).toBe(manifest.version);
  expect(store.description).toMatch(/^.{20,132}$/);
  // A PNG's width is at byte 16, and a zip holds its files' names as plain text.
  for (const size of [16, 32, 48, 128]) expect(read(`store/${store.icons[size]}`).readUInt32BE(16)).toBe(size);
  const zipped = readFileSync(archive, 'latin1');
  expect(Object.keys(filesIn(join(ROOT, '.output/store'))).filter((path) => !zipped.includes(path))).toEqual([]);
  expect(zipped.includes('.js.map')).toBe(false);
});
