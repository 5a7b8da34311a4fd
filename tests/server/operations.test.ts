import { once } from 'node:events';
import { get } from 'node:http';
import { connect } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addUser, BEHIND_PROXY, deviceOf, refusal, statusOf } from './accounts-support.ts';
import { ofType, serve, until } from './harness.ts';
import { connectPeer } from './peer.ts';

const METRICS = { SIDESCOPE_METRICS_TOKEN: 'only-for-prometheus' };
const scrape = (server, token = METRICS.SIDESCOPE_METRICS_TOKEN) =>
  fetch(`${server.url}/metrics`, { headers: { Authorization: `Bearer ${token}` } });
const metricsOf = async (server) => (await scrape(server)).text();

/** Holds a rate's window open, however slow the machine is. */
function stopClocks() {
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
}

/** A stream of which nothing is read. */
async function openUnread({ url }, { token }, path) {
  const [response] = await once(get(url + path, { headers: { Authorization: `Bearer ${token}` } }), 'response');
  onTestFinished(() => void response.destroy());
  return response.on('error', () => {});
}

test('a setting that cannot be right stops the start, and is named', async () => {
  await expect(serve({ env: { SIDESCOPE_RETENTION_DAYS: '0' } })).rejects.toThrow(/RETENTION_DAYS is "0".*from 1/);
  await expect(serve({ env: { SIDESCOPE_ACCOUNT_RATE: 'many' } })).rejects.toThrow(/ACCOUNT_RATE is "many"/);
  await expect(serve({ env: { SIDESCOPE_METRICS_TOKEN: 'short' } })).rejects.toThrow(/16 or more/);
});

test('an account past its rate waits, and no other does', async () => {
  const server = await serve({ env: { SIDESCOPE_ACCOUNT_RATE: '1' } });
  const [alice, bob] = [await addUser(server, 'alice'), await addUser(server, 'bob')];
  stopClocks();
  for (let n = 0; n < 10; n++) expect([await statusOf(alice), await statusOf(server)]).toEqual([200, 200]);
  expect(await alice.request('GET', '/api/v1/model')).toEqual(refusal(429, /Your account.*again in 10 s/));
  expect([await statusOf(bob), await statusOf(server)]).toEqual([200, 200]);
  vi.setSystemTime(Date.now() + 10_001);
  expect(await statusOf(alice)).toBe(200);
});

test('requests without a known token are limited by address, and a tester at that address carries on', async () => {
  const server = await serve(BEHIND_PROXY);
  const alice = await addUser(server, 'alice');
  const send = (token, from) =>
    fetch(`${server.url}/api/v1/model`, { headers: { Authorization: `Bearer ${token}`, 'X-Forwarded-For': from } });
  await statusOf(alice);
  stopClocks();
  for (let n = 0; n < 50; n++) expect((await send('expired', '192.0.2.1')).status).toBe(401);
  const refused = await send('expired', '192.0.2.1');
  expect([refused.status, refused.headers.get('Retry-After')]).toEqual([429, '1']);
  expect((await send('expired', '192.0.2.2')).status).toBe(401);
  expect((await send(alice.token, '192.0.2.1')).status).toBe(200);
});

test('an account holds only so many streams, and can still send', async () => {
  const server = await serve({ env: { SIDESCOPE_ACCOUNT_STREAMS: '2' } });
  const alice = await addUser(server, 'alice');
  const [events] = [await alice.watch(), await connectPeer(alice)];
  for (const path of ['/api/v1/events', '/api/v1/mcp', '/mcp']) {
    expect(await alice.request('GET', path)).toEqual(refusal(429, /2 streams open/));
  }
  expect(await statusOf(alice)).toBe(200);
  await (await addUser(server, 'bob')).watch();
  events.close();
  await until(async () => (await openUnread(server, alice, '/api/v1/events')).statusCode === 200);
});

test('a reader that has stopped is cut off, and resumes with nothing lost', async () => {
  const server = await serve({ env: { ...METRICS, SIDESCOPE_STALL_SECONDS: '1' } });
  const id = await server.create();
  const [stalled, idle] = [
    await openUnread(server, server, '/api/v1/events'),
    await server.watch(`?session=${await server.create()}`),
  ];
  // More than the system's own buffers hold.
  const attachments = Array.from({ length: 10 }, () => ({ label: 'Notes', text: 'x'.repeat(100_000) }));
  for (let n = 0; n < 12; n++) await server.post(id, 'Hello', { attachments });
  await until(async () => (await server.request('GET', '/api/v1/sessions')).body.sessions.every((one) => !one.running));
  await until(async () => (await metricsOf(server)).includes('sidescope_slow_readers_cut_total 1\n'));

  let text = '';
  stalled.setEncoding('utf8').on('data', (chunk) => (text += chunk));
  await new Promise((resolve) => stalled.on('close', resolve));
  const had = text
    .split('\n\n')
    .slice(0, -1)
    .flatMap((event) => /^id: (.+)/.exec(event)?.[1] ?? []);
  const { events } = await server.watch('', had.at(-1));
  const { sequence } = await server.read(id);
  await until(() => had.length + events.length >= sequence);
  expect([...had, ...events.map((event) => event.id)]).toEqual(
    Array.from({ length: sequence }, (_, n) => `${id}:${n + 1}`),
  );
  expect(ofType(events, 'sidescope.user_message_persisted')).not.toEqual([]);
  expect(await Promise.race([idle.ended, Promise.resolve('open')])).toBe('open');
});

test('metrics are for their own token, and hold nothing that a caller chose', async () => {
  expect((await scrape(await serve())).status).toBe(401);
  const server = await serve({ env: METRICS });
  const alice = await addUser(server, 'alice');
  for (const { token } of [server, alice]) expect((await scrape(server, token)).status).toBe(401);

  await connectPeer(alice);
  await alice.read(await alice.create({ id: 'chosen' }));
  await alice.request('GET', '/chosen/path');
  const text = await metricsOf(server);
  expect(text).toContain('sidescope_request_seconds_count{method="GET",route="/api/v1/sessions/:id",status="200"} 1\n');
  expect(text).toMatch(/^sidescope_streams 1$/m);
  expect(text).toMatch(/^sidescope_browsers 1$/m);
  expect(text).toMatch(/^process_resident_memory_bytes \d+/m);
  expect(text).not.toMatch(/alice|chosen/);
});

test('a draining server is not ready and opens no stream, but goes on answering', async () => {
  const server = await serve({ env: { SIDESCOPE_DRAIN_SECONDS: '2' } });
  const events = await server.watch();
  expect((await server.request('GET', '/readyz')).status).toBe(200);
  const late = connect(Number(new URL(server.url).port), '127.0.0.1');
  const closed = server.drain().then(() => server.close());
  const paths = ['/readyz', '/api/v1/events', '/healthz', '/api/v1/sessions'];
  expect(await Promise.all(paths.map((path) => server.request('GET', path)))).toMatchObject([
    { status: 503, body: { status: 'draining' } },
    refusal(503, /shutting down/),
    { status: 200 },
    { status: 200 },
  ]);
  // A connection that was made in time is answered, though no new one is taken.
  await until(() =>
    fetch(`${server.url}/healthz`).then(
      () => false,
      () => true,
    ),
  );
  late.write(`GET /api/v1/sessions HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer ${server.token}\r\n\r\n`);
  expect(await readText(late)).toMatch(/^HTTP\/1.1 200/);
  await closed;
  expect(await events.ended).toBe('ended');
});

test('idle sessions are kept unless a retention is set, and then only the old ones go', async () => {
  const first = await serve();
  const alice = await addUser(first, 'alice');
  const recent = await alice.create();
  vi.setSystemTime(Date.now() - 31 * 24 * 60 * 60_000);
  onTestFinished(() => void vi.useRealTimers());
  for (let n = 0; n < 21; n++) await alice.create();
  vi.useRealTimers();
  await first.close();

  const listed = async (server) =>
    (await deviceOf(server, alice.token).request('GET', '/api/v1/sessions')).body.sessions;
  const keeping = await serve({ dataDir: first.dataDir });
  expect(await listed(keeping)).toHaveLength(22);
  await keeping.close();
  const deleting = await serve({ dataDir: first.dataDir, env: { SIDESCOPE_RETENTION_DAYS: '30' } });
  await expect.poll(() => listed(deleting), { timeout: 15_000 }).toMatchObject([{ id: recent }]);
});
