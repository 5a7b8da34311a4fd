import { expect, onTestFinished, test } from 'vitest';
import { callIdOf, connectClient } from '../server/outside-clients.ts';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';

test("an outside client's approval appears in the panel, outlasts its answer, and sends once", async () => {
  const target = await startTarget((_, response) => response.end('Hello'));
  const app = await launch({ args: ['--scope', target.origin] });
  onTestFinished(() => Promise.all([app.stop(), target.close()]));
  const panel = await connectView(app.context, 'panel');
  const server = { url: app.serverUrl, token: app.token, dataDir: app.dataDir };

  const hasty = await connectClient(1, 'http', server, { Prefer: 'wait=0' });
  const callId = callIdOf(await hasty.call('send_request', { method: 'GET', url: `${target.origin}/once` }));
  const card = await panel.card();
  expect(card).toMatchObject({ actor: 'mcp', callId });
  expect(target.requests).toEqual([]);
  await panel.ask('answerApproval', card.id, { kind: 'once' });

  const { call, names, heard } = await connectClient(2, 'stdio', server);
  expect((await call('wait_for_call', { call_id: callId })).content[0].text).toContain('Hello');

  const giveUp = new AbortController();
  const cancelled = call('send_request', { method: 'GET', url: `${target.origin}/never` }, { signal: giveUp.signal });
  await panel.card();
  giveUp.abort();
  await expect(cancelled).rejects.toThrow(/abort/i);
  await expect.poll(async () => (await panel.state()).approvals).toEqual([]);
  expect(target.requests.map(({ url }) => url)).toEqual(['/once']);

  await expect.poll(names).toContain('send_request');
  const before = heard.changes;
  await panel.ask('updateEngagement', { tools: { send_request: { enabled: false } } });
  await expect.poll(() => heard.changes).toBeGreaterThan(before);
  await expect.poll(names).not.toContain('send_request');
});
