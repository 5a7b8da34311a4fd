import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { obey } from '../support/agent-script.ts';
import { startModel } from '../support/model.ts';
import { launchApart } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';

const ALL = { offset: 0, limit: 100 };

test('engagements share nothing, and deleting one wipes it here and on the server', async () => {
  const [target, model] = await Promise.all([
    startTarget((_, response) => response.setHeader('set-cookie', 'sid=Vb7nQ2xKp9LmT4cZ').end('first client')),
    startModel(obey),
  ]);
  const app = await launchApart({
    env: model.env,
    options: { include: [target.origin], open: [target.origin], mode: 'autonomous', rate: 99 },
  });
  onTestFinished(() => Promise.all([app.stop(), target.close(), model.close()]));
  const view = await connectView(app.context);
  await view.ask('updateEngagement', { name: 'Acme', authorisation: 'Statement of work 7' });
  await view.ask('watchSession', 'acme-chat');
  await view.ask('sendMessage', 'acme-chat', 'A word about acme-merger');
  await expect.poll(async () => (await view.chat()).at(-1)?.text).toBe('Done.');
  const acme = (await view.state()).engagement;
  const onServer = (path, init = {}) =>
    fetch(`${app.serverUrl}/api/v1${path}`, {
      ...init,
      headers: { authorization: `Bearer ${app.token}`, 'content-type': 'application/json' },
    });

  await view.ask('createEngagement', 'Globex', '');
  await expect.poll(view.state).toMatchObject({
    engagement: { name: 'Globex', scope: [], mode: 'manual', rules: { requestsPerSecond: 10 } },
    sessions: [],
    recordedTabs: [],
    exchangeCount: 0,
  });
  await view.ask('addRules', [{ effect: 'include', text: target.origin }]);
  expect((await app.call('search_traffic', { query: '' })).text).toBe('0 matches');
  expect((await view.ask('listSecrets', '', ALL)).total).toBe(0);
  expect(await view.audit({ text: 'Statement' })).toEqual([]);

  // The server cannot lead a session of one client into the data of another.
  const question = JSON.stringify({ text: JSON.stringify([['get_scope', {}]]), masked: true });
  await onServer('/sessions/acme-chat/messages', { method: 'POST', body: question });
  await expect.poll(async () => JSON.stringify(await view.chat())).toContain('belongs to another engagement');

  await view.ask('switchEngagement', acme.id);
  await expect.poll(view.state).toMatchObject({ engagement: acme, sessions: [{ id: 'acme-chat' }] });
  expect((await app.call('search_traffic', { query: 'body:"first client" type:document' })).text).toMatch(/^1 match/);
  expect((await view.ask('listSecrets', '', ALL)).total).toBe(1);

  await app.killServer();
  await view.ask('deleteEngagement', acme.id);
  expect(await view.state()).toMatchObject({ engagements: [{ name: 'Globex' }], engagement: { name: 'Globex' } });
  expect(JSON.stringify(await view.page.evaluate(() => indexedDB.databases()))).not.toContain(acme.id);
  await app.restartServer();
  await expect.poll(async () => (await onServer('/sessions/acme-chat')).status).toBe(404);
  const files = readdirSync(app.dataDir, { withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ name }) => readFileSync(join(app.dataDir, name)).includes('acme-merger'))).toEqual([]);
});

test('the agent reads only what is in scope now, while the tester keeps it all', async () => {
  const target = await startTarget();
  const app = await launchApart({
    options: { include: [target.origin], open: [`${target.origin}/private`], mode: 'autonomous' },
  });
  onTestFinished(() => Promise.all([app.stop(), target.close()]));
  const view = await connectView(app.context);
  const { id } = await view.exchange('path:/private');
  await view.ask('addRules', [{ effect: 'exclude', text: `${target.origin}/private` }]);

  expect((await app.call('search_traffic', { query: 'path:/private' })).text).toBe('0 matches');
  for (const tool of ['get_exchange', 'replay_request']) expect((await app.call(tool, { id })).outcome).toBe('denied');
  await expect(view.ask('previewAttachment', { kind: 'exchange', id })).rejects.toThrow('out of scope');
  expect((await view.exchange('path:/private')).id).toBe(id);
});
