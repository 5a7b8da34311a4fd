import { expect, test } from 'vitest';
import { callTool } from '../../server/cli/call-tool.ts';
import { runCommand, runServe, scratchFolder } from '../support/command.ts';
import { launch } from '../support/sidescope.ts';

test('a tester connects with what "users add" prints, cannot set the model, and is told of a revocation', async ({
  onTestFinished,
}) => {
  const folder = scratchFolder();
  onTestFinished(() => folder.remove());
  const env = { DATABASE_URL: '' };
  const users = async (...args) => (await runCommand(['users', ...args, '--data-dir', folder.path], env).ended).stdout;
  const server = await runServe({ dataDir: folder.path, env });
  onTestFinished(() => server.kill());
  const token = (await users('add', 'alice')).trimEnd().split('\n').at(-1);
  const body = JSON.stringify({ provider: 'ollama', name: 'chosen-by-the-operator' });
  await fetch(`${server.url}/api/v1/model`, {
    method: 'PUT',
    headers: { Authorization: `Bearer ${server.token}` },
    body,
  });

  const app = await launch();
  onTestFinished(() => app.stop());
  const settings = await app.openView('options');
  await settings.getByRole('link', { name: 'Agent', exact: true }).click();
  await settings.getByText('Pair with another server').click();
  await settings.getByLabel('Server URL').fill(server.url);
  await settings.getByLabel('Pairing code or token').fill(token);
  await settings.getByRole('button', { name: 'Pair', exact: true }).click();
  await settings.getByText('The agent uses ollama:chosen-by-the-operator').waitFor();
  expect(await settings.getByLabel('Model name').count()).toBe(0);
  expect((await callTool({ url: server.url, token }, { name: 'get_scope', arguments: {} })).isError).toBeFalsy();

  await users('revoke', 'alice');
  await settings.getByText('no longer accepts this browser').waitFor();
});
