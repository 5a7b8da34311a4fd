import { expect, test } from 'vitest';
import { newKey } from '../../lib/core/callbacks/seal.ts';
import { publicKey } from '../../lib/protocol/callbacks.ts';
import { CONNECTION_HEADER, SESSION_HEADER } from '../../lib/protocol/mcp.ts';
import { addUser, BEHIND_PROXY, users } from './accounts-support.ts';
import { calling, scripted, serve, until } from './harness.ts';
import { connectPeer, never } from './peer.ts';

const OPEN_TO_ALL = ['GET /healthz', 'GET /readyz', 'POST /api/v1/pair'];
/** In everything of Alice's that Bob is not told: her text, her title and the name of her browser's tool. */
const MARK = 'alices_own';

/** Alice is in mid-call, with a browser connected and a callback waiting. */
async function aliceAtWork() {
  const model = await scripted(calling({ name: MARK, args: {} }));
  const env = { ...model.env, SIDESCOPE_METRICS_TOKEN: 'only-for-prometheus' };
  const server = await serve({ env, callbacks: { port: 0 }, ...BEHIND_PROXY });
  const alice = await addUser(server, 'alice');
  const peer = await connectPeer(alice, { [MARK]: never });
  const id = await alice.create({ engagementId: 'acme' });
  await peer.claim(id);
  await alice.post(id, MARK);
  await until(() => peer.calls.length === 1);

  const order = { inbox: 'acme', key: publicKey.parse(await newKey()), count: 1 };
  const [address] = (await alice.request('POST', '/api/v1/callbacks/addresses', order)).body.addresses;
  await fetch(address.url);
  const collect = async () =>
    (await alice.request('POST', '/api/v1/callbacks/collect', { inbox: 'acme', kept: [] })).body.interactions;
  const interaction = await until(async () => (await collect())[0]);
  const archive = (await alice.request('GET', `/api/v1/sessions/${id}/archive`)).body;

  const state = async () => ({
    session: await alice.read(id),
    list: await alice.request('GET', '/api/v1/sessions'),
    model: await alice.request('GET', '/api/v1/model'),
    account: (await users(server, { action: 'list' })).slice(0, 2),
    interactions: await collect(),
    toBrowser: [peer.received.length, peer.released.length],
    toModel: model.requests.filter((request) => request.includes(`"content":"${MARK}`)).length,
  });
  return { server, alice, peer, id, order, address, interaction, archive, state };
}

/** What Bob would send to each route if he knew all of Alice's ids. A route that is not here fails the test. */
function requestsAbout({ id, peer, order, interaction, archive }) {
  const rpc = (method, params = {}) => ({ body: { jsonrpc: '2.0', id: 1, method, params } });
  const call = peer.received.findLast(({ method }) => method === 'tools/call');
  const bare = [{}];
  return {
    'GET /healthz': bare,
    'GET /readyz': bare,
    'GET /metrics': bare,
    'POST /api/v1/pair': [{ body: { code: 'alice' } }],
    'POST /api/v1/users': [{ body: { action: 'list' } }, { body: { action: 'revoke', name: 'alice' } }],
    'GET /api/v1/mcp': bare,
    'POST /api/v1/mcp': [{ body: { jsonrpc: '2.0', id: call.id, result: { content: [] } } }],
    'POST /api/v1/mcp/sessions/:id/claim': [{ body: { engagementId: 'bobs' } }],
    'GET /api/v1/events': [{}, { query: `?session=${id}` }, { headers: { 'Last-Event-ID': `${id}:0` } }],
    'POST /api/v1/sessions': [{ body: { id, engagementId: 'acme' } }],
    'GET /api/v1/sessions': [{}, { query: '?engagement=acme' }, { query: '?q=alices' }],
    'DELETE /api/v1/sessions': [{ query: '?engagement=acme' }],
    'GET /api/v1/sessions/:id': bare,
    'PATCH /api/v1/sessions/:id': [{ body: { title: 'Bob was here', archived: true } }],
    'DELETE /api/v1/sessions/:id': bare,
    'GET /api/v1/sessions/:id/archive': bare,
    'PUT /api/v1/sessions/:id/archive': [
      { body: { ...JSON.parse(JSON.stringify(archive).replaceAll(MARK, 'bobs')), engagementId: 'acme' } },
    ],
    'POST /api/v1/sessions/:id/messages': [{ body: { text: 'Hi', masked: true } }, { body: { text: 'Hi' } }],
    'POST /api/v1/sessions/:id/stop': bare,
    'POST /api/v1/sessions/:id/resume': bare,
    'GET /api/v1/callbacks': bare,
    'POST /api/v1/callbacks/addresses': [{ body: order }],
    'POST /api/v1/callbacks/collect': [[], [interaction.id]].map((kept) => ({ body: { inbox: 'acme', kept } })),
    'GET /api/v1/report': bare,
    'GET /api/v1/skills': bare,
    'GET /api/v1/model': bare,
    'PUT /api/v1/model': [{ body: { provider: 'ollama', name: 'bobs' } }],
    'ALL /mcp': [
      { ...rpc('tools/list'), method: 'POST' },
      { ...rpc('tools/call', { name: 'echo', arguments: {} }), method: 'POST' },
      { method: 'GET' },
    ],
  };
}

test("no route shows or changes anything of an account to another's token, or to none", async () => {
  const scene = await aliceAtWork();
  const { server, alice, id, state } = scene;
  const requests = requestsAbout(scene);
  const routes = server.routes.filter(({ path }) => path !== '/*').map(({ method, path }) => `${method} ${path}`);
  expect(new Set(Object.keys(requests))).toEqual(new Set(routes));

  const bob = await addUser(server, 'bob');
  const bobsBrowser = await connectPeer(bob);
  const before = await state();
  const leave = new AbortController();
  const seen = [];
  let addresses = 0;

  async function send(route, token, connectionId, { query = '', body, headers, method = route.split(' ')[0] }) {
    const response = await fetch(server.url + route.split(' ')[1].replace(':id', id) + query, {
      method,
      body: body && JSON.stringify(body),
      signal: leave.signal,
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
        'Content-Type': 'application/json',
        Accept: 'application/json, text/event-stream',
        'X-Forwarded-For': `2001:db8:${++addresses}::1`,
        [CONNECTION_HEADER]: connectionId,
        [SESSION_HEADER]: id,
        ...headers,
      },
    });
    const reply = { route, query, text: '' };
    seen.push(reply);
    const read = response.body
      ?.pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => void (reply.text += text) }));
    if (method === 'GET' && response.headers.get('Content-Type')?.includes('event-stream')) read.catch(() => {});
    else await read;
    return response.status;
  }

  // Streams come last: a second connection of Bob's would be sent the calls that his browser is there to answer.
  const inOrder = Object.entries(requests).toSorted(
    ([a], [b]) => +(a === 'GET /api/v1/mcp') - +(b === 'GET /api/v1/mcp'),
  );
  for (const [route, variants] of inOrder) {
    for (const variant of variants) {
      for (const token of OPEN_TO_ALL.includes(route) ? [] : [undefined, 'f'.repeat(64)]) {
        expect([route, await send(route, token, scene.peer.id, variant)]).toEqual([route, 401]);
      }
      for (const connectionId of [scene.peer.id, bobsBrowser.id]) {
        expect([route, await send(route, bob.token, connectionId, variant)]).not.toEqual([route, 500]);
      }
    }
  }
  expect(await state()).toEqual(before);
  expect(before.toModel).toBe(1);
  expect(before.session).toMatchObject({ title: MARK, running: true, connectionId: scene.peer.id });

  // Bob's open streams get his own next event, and so would have had Alice's, which came before it.
  await alice.request('PATCH', `/api/v1/sessions/${id}`, { title: `${MARK} again` });
  await bob.request('PATCH', `/api/v1/sessions/${await bob.create()}`, { title: 'The last word' });
  await until(() => seen.filter(({ text }) => text.includes('The last word')).length === 4);
  leave.abort();
  const hers = [MARK, scene.address.id, scene.interaction.id, 'alice:'];
  expect(seen.filter(({ text }) => hers.some((secret) => text.includes(secret)))).toEqual([]);
  expect(JSON.stringify(bobsBrowser.received)).not.toContain(MARK);
});
