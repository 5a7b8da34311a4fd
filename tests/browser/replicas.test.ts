import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { openBrowser } from '../../server/launch/browser.ts';
import { findExtension, launchExtension } from '../../server/launch/extension.ts';
import { findBrowser } from '../../server/launch/find-browser.ts';
import { runCommand, scratchFolder } from '../support/command.ts';
import { attachDriver } from '../support/driver.ts';
import { startModel } from '../support/model.ts';
import { startNginx } from '../support/nginx.ts';
import { startPostgres } from '../support/postgres.ts';
import { freePort, startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';

const CARRIES_ON_MS = 20_000;
const ANSWER = Array.from({ length: 100 }, (_, index) => `word${index}`).join(' ');
const patiently = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 20 });

const running = new AsyncDisposableStack();
/** By id: what the model is to do there, once it is known which replica has the run. */
const sessions = new Map();
let postgres, target, panel, replicas, origin;

async function script({ messages }) {
  const id = messages.find(({ role }) => role === 'user').content.match(/session-\d+/)[0];
  const session = sessions.get(id);
  const first = session.asked.push(JSON.stringify(messages)) === 1;
  const kind = await session.kind.promise;
  if (!kind || messages.some(({ role }) => role === 'assistant')) return { text: 'Done.' };
  if (kind === 'reply') return { text: ANSWER, chunkDelayMs: first ? 100 : 0 };
  return { toolCalls: [{ name: 'send_request', args: { method: 'POST', url: `${target.origin}/${id}` } }] };
}

function replicaOn(port, env) {
  const { path } = running.adopt(scratchFolder(), ({ remove }) => remove());
  const isReady = async () => (await fetch(`http://127.0.0.1:${port}/readyz`).catch(() => undefined))?.ok;
  let command;
  running.defer(() => command?.kill('SIGKILL'));
  return {
    port,
    start() {
      command = runCommand(['serve', '--data-dir', path, '--port', String(port), '--public-url', origin], env);
      return patiently(isReady);
    },
    kill: () => command.kill('SIGKILL'),
    logged: (pattern) => command.output.stdout.split('\n').filter((line) => pattern.test(line)).length,
  };
}

beforeAll(async () => {
  postgres = running.adopt(await startPostgres(), (started) => started.stop());
  const hold = ({ url }, response) => sessions.get(url.slice(1))?.released.promise.then(() => response.end('ok'));
  target = running.adopt(await startTarget(hold), ({ close }) => close());
  const model = running.adopt(await startModel(script), (started) => started.close());
  const env = { ...model.env, DATABASE_URL: postgres.url };
  const [port, debugPort, ...ports] = await Promise.all(Array.from({ length: 4 }, freePort));
  origin = `http://127.0.0.1:${port}`;
  replicas = ports.map((own) => replicaOn(own, env));

  // All three find an empty database.
  const [added] = await Promise.all([
    runCommand(['users', 'add', 'alice'], env).ended,
    ...replicas.map((replica) => replica.start()),
  ]);
  running.adopt(await startNginx(port, ports), ({ stop }) => stop());
  const { path: dataDir } = running.adopt(scratchFolder(), ({ remove }) => remove());
  const browser = openBrowser({ executable: findBrowser(), dataDir, headless: true, debugPort });
  running.defer(() => browser.close());
  const token = added.stdout.trim().split('\n').at(-1);
  const options = { include: [target.origin], exclude: [], open: [], mode: 'autonomous', headless: true };
  await launchExtension(browser.pipe, await findExtension(), { ...options, serverUrl: origin, token });
  panel = await connectView((await attachDriver(debugPort)).context, 'panel');
}, 180_000);

afterAll(() => running.disposeAsync());

const hasStream = (replica) => replica.logged(/browser connected/) > replica.logged(/browser disconnected/);
const drives = (replica, id) => replica.logged(new RegExp(`"${id}".*driving run`));
const requestsOf = (id) => target.requests.filter(({ url }) => url === `/${id}`).length;

/** The balancer chooses the replica, so sessions are begun until one lands on the one that is wanted. */
function beginOn(replica, kind) {
  async function begin() {
    const id = `session-${sessions.size}`;
    const session = { id, replica, asked: [], kind: Promise.withResolvers(), released: Promise.withResolvers() };
    sessions.set(id, session);
    await panel.ask('sendMessage', id, `Begin ${id}`);
    await patiently(() => session.asked.length > 0 && replicas.some((one) => drives(one, id)));
    if (drives(replica, id)) return { ...session, isReply: kind === 'reply', go: () => session.kind.resolve(kind) };
    session.kind.resolve(undefined);
    // A session takes an even number of requests, so the balancer would choose the same one again.
    await fetch(`${origin}/healthz`);
    return undefined;
  }
  return vi.waitUntil(begin, { timeout: 60_000, interval: 200 });
}

/** Each replica has one run in the middle of a reply, and one in the middle of a tool call, when `fail` strikes. */
async function survive(fail, struck) {
  const runs = [];
  for (const replica of replicas) for (const kind of ['reply', 'call']) runs.push(await beginOn(replica, kind));
  const watched = runs.find((run) => run.isReply && run.replica === (struck ?? run.replica));
  await panel.ask('watchSession', watched.id);
  for (const { go } of runs) go();
  await patiently(() => runs.every(({ id, isReply }) => isReply || requestsOf(id) === 1));
  await patiently(async () => (await panel.chat()).some(({ text }) => text?.includes('word1 ')));

  await fail();
  const carriesOn = ({ id, replica }) =>
    replica !== struck || replicas.some((one) => one !== struck && drives(one, id));
  const movedInTime = vi.waitUntil(() => runs.every(carriesOn), { timeout: CARRIES_ON_MS });
  for (const { id } of runs) await panel.ask('sendMessage', id, 'Sent in the outage');
  await movedInTime;
  for (const { released } of runs) released.resolve();

  for (const { id, isReply, asked } of new Set([watched, ...runs])) {
    if (id !== watched.id) await panel.ask('watchSession', id);
    await patiently(() => asked.at(-1).includes('Sent in the outage'));
    const said = async () =>
      (await panel.chat())
        .filter(({ kind, text }) => kind !== 'notice' && text !== 'Done.')
        .map(({ text, status, delivered }) => (delivered === false ? 'undelivered' : (status ?? text)))
        .toSorted();
    const whole = [`Begin ${id}`, 'Sent in the outage', isReply ? ANSWER : 'done'];
    await expect.poll(said, { timeout: CARRIES_ON_MS }).toEqual(whole);
    expect(requestsOf(id)).toBe(isReply ? 0 : 1);
  }
  await patiently(async () => !(await panel.state()).sessions.some((session) => session.running));
}

test.each([
  ["the replica that has the browser's stream", true],
  ['the other replica', false],
])('kill -9 of %s loses no message and runs no tool twice', { timeout: 180_000 }, async (_, withStream) => {
  await patiently(() => replicas.filter(hasStream).length === 1);
  const struck = replicas.find((replica) => hasStream(replica) === withStream);
  await survive(() => struck.kill(), struck);
  await struck.start();
});

test('so does a restart of PostgreSQL', { timeout: 180_000 }, async () => {
  const noticed = () => patiently(async () => (await panel.state()).link.status === 'offline');
  await survive(() => postgres.restart(noticed));
});
