import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCommand, runServe } from '../support/command.ts';
import { clientOf, scripted, serve, tempDir } from './harness.ts';
import { connectPeer } from './peer.ts';
import { realTools } from './set-up.ts';

vi.setConfig({ testTimeout: 90_000 });

const NO_BROWSER = ['--browser', './no-such-browser'];

function extensionNeeding(version) {
  const folder = tempDir();
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify({ minimum_chrome_version: version }));
  return { SIDESCOPE_EXTENSION_DIR: folder };
}

const doctor = (args, env = {}) => runCommand(['doctor', '--port', '0', ...args], env).ended;

test('on a sound machine nothing is wrong, nothing is made, and the model is asked once, with notice', async () => {
  const model = await scripted(() => ({ text: 'Hello' }));
  const dataDir = join(tempDir(), 'new');
  const { status, stdout } = await doctor(['--data-dir', dataDir], { ...model.env, ...extensionNeeding('148') });
  expect(stdout).not.toContain('WRONG');
  expect(status).toBe(0);
  expect(stdout).toMatch(/Browser +\w*Chrome\/\d+\./);
  expect(stdout).toContain(`Asking openai-compatible:scripted at ${model.env.SIDESCOPE_MODEL_URL}`);
  expect(stdout).toMatch(/^ok +Model/m);
  expect(model.requests).toHaveLength(1);
  expect(existsSync(dataDir)).toBe(false);
});

test('every fault is named with its mend, in one run', async () => {
  const model = await scripted(() => ({ status: 401, error: 'Wrong key: sk-typo' }));
  const file = join(tempDir(), 'file');
  writeFileSync(file, '');
  const { port } = new URL((await serve()).url);
  const env = { ...model.env, OPENAI_COMPATIBLE_API_KEY: 'sk-typo', SIDESCOPE_EXTENSION_DIR: tempDir() };
  const { status, stdout } = await doctor([...NO_BROWSER, '--port', port, '--data-dir', join(file, 'data')], env);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^WRONG +Extension .*npm run build/m);
  expect(stdout).toMatch(/^WRONG +Browser .*Give the path/m);
  expect(stdout).toMatch(/^WRONG +Data folder .*is not a folder.*--data-dir/m);
  expect(stdout).toMatch(/^WRONG +Port .*already in use.*--port/m);
  expect(stdout).toMatch(/^WRONG +Model .*did not accept the API key.*OPENAI_COMPATIBLE_API_KEY/m);
  expect(stdout).not.toMatch(/sk-typo|is kept/);
});

test('a browser that is too old is wrong, and having no model is not', async () => {
  const { status, stdout } = await doctor(['--data-dir', tempDir()], extensionNeeding('9999'));
  expect(status).toBe(1);
  expect(stdout).toMatch(/^WRONG +Browser .*9999 or later/m);
  expect(stdout).toMatch(/^note +Model +None is set up/m);
});

test("it sees whether a browser is paired, and does not take this shell's model for the instance's", async () => {
  const model = await scripted(() => ({ text: 'Hello' }));
  const dataDir = tempDir();
  const server = await runServe({ dataDir, env: model.env });
  onTestFinished(() => server.kill());
  const alone = (await doctor([...NO_BROWSER, '--data-dir', dataDir])).stdout;
  expect(alone).toMatch(new RegExp(`^ok +Port +${server.port}, in use by Sidescope`, 'm'));
  expect(alone).toMatch(/^WRONG +Pairing .*pairing code/m);
  expect(alone).toMatch(/^note +Model +The instance uses openai-compatible:scripted/m);
  expect(model.requests).toEqual([]);

  await connectPeer(clientOf(server), realTools());
  const paired = (await doctor([...NO_BROWSER, '--data-dir', dataDir], model.env)).stdout;
  expect(paired).toMatch(/^ok +Pairing +A browser is connected, with [1-9]/m);
  expect(paired).toMatch(/^ok +Model/m);
});
