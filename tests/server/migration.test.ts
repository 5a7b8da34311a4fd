import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lastHistory, replies, scripted, serve, tempDir } from './harness.ts';
import { connectPeer } from './peer.ts';

test('a database of the first version opens, and its unfinished runs carry on', async () => {
  const dataDir = tempDir();
  const file = new DatabaseSync(join(dataDir, 'sessions.db'));
  file.exec(readFileSync(new URL('fixtures/001.sql', import.meta.url), 'utf8'));
  file.close();

  const model = await scripted(() => ({ text: 'After' }));
  const server = await serve({ env: model.env, dataDir });
  const peer = await connectPeer(server);
  expect(replies(await server.settle('streaming'))).toEqual(['After']);
  await server.settle('calling');
  expect(peer.calls).toMatchObject([{ name: 'echo', args: { text: 'pending' } }]);
  expect(replies(await server.settle('idle'))).toEqual(['First answer', 'Second answer']);
  expect((await server.request('GET', '/api/v1/sessions?q=second+answer')).body.sessions).toMatchObject([
    { id: 'idle' },
  ]);

  await server.chat('idle', 'Edited', { replaces: 'm2' });
  expect(lastHistory(model).map(({ content }) => content)).toEqual([
    'First',
    null,
    'echo: hi',
    'First answer',
    'Edited',
  ]);
});

test('an archive of the first version opens, and can be edited', async () => {
  const archive = JSON.parse(readFileSync(new URL('fixtures/001-archive.json', import.meta.url), 'utf8'));
  const model = await scripted(() => ({ text: 'After' }));
  const server = await serve({ env: model.env });
  await connectPeer(server);
  await server.request('PUT', '/api/v1/sessions/old/archive', { ...archive, engagementId: 'acme' });
  await server.chat('old', 'Edited', { replaces: 'm2' });
  expect(lastHistory(model).map(({ content }) => content)).toEqual([
    'First',
    null,
    'echo: hi',
    'First answer',
    'Edited',
  ]);
});
