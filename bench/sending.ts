import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/client';
import { DEFAULT_RULES } from '../lib/core/engagement.ts';
import { findInstance } from '../server/cli/instance.ts';
import { runProgram, scratch, serve, until } from './harness/local.ts';
import { closeTo, figure, heading, line, median, timed, verdict } from './harness/report.ts';
import { askWorker, callTool, connectMcp, MAIN, openView, startSidescope } from './harness/sidescope.ts';
import { startReference } from './peers/reference.ts';

const REQUESTS = 1500;
const ROUNDS = 5;
const ROUND_TRIPS = 400;

async function roundTrips(ours: Client, url: string): Promise<void> {
  using folder = scratch();
  await using _ = runProgram(process.execPath, [MAIN, 'serve', '--port', '0', '--data-dir', folder.path]);
  const server = await until('the server', () => findInstance(folder.path));
  await using reference = await startReference([]);
  await reference.run('answerCalls', server.url, server.token);
  const bare = await connectMcp(`${server.url}/mcp`, server.token);
  const times = new Map([ours, bare].map((client): [Client, number[]] => [client, []]));
  for (let call = 0; call < ROUND_TRIPS; call++) {
    for (const [client, list] of times) list.push((await timed(() => callTool(client, 'check_scope', { url }))).ms);
  }
  await bare.close();
  closeTo(
    'Tool round trip through the server',
    median(times.get(ours) ?? []),
    ['bare transport', median(times.get(bare) ?? [])],
    1.5,
  );
}

export async function benchSending(): Promise<void> {
  heading(`Sending: ${REQUESTS} requests a batch, median of ${ROUNDS} interleaved rounds`);
  let lastArrival = 0;
  const page = `<link rel=icon href=data:,><script type=module>for (let n = 0; n < ${REQUESTS}; n++) await (await fetch('/item/' + n)).text()</script>`;
  await using site = await serve(({ url }, response) => {
    lastArrival = performance.now();
    response.setHeader('content-type', url === '/' ? 'text/html' : 'application/json');
    response.setHeader('set-cookie', url === '/' ? 'session=Yh4kQz8Lw2Np6RtVb9Xc' : []);
    response.end(url === '/' ? page : JSON.stringify({ url, at: lastArrival, text: 'lorem ipsum '.repeat(80) }));
  });
  await using sidescope = await startSidescope(['--scope', site.origin, '--open', site.origin, '--mode', 'autonomous']);
  const { client } = sidescope;
  const query = 'path:/item/ source:browser';
  const count = async (text: string): Promise<number> =>
    Number.parseInt(await callTool(client, 'search_traffic', { query: text }));
  await until('the browsing', async () => (await count(query)) === REQUESTS);
  await roundTrips(client, site.origin);

  const startBatch = async (): Promise<string | undefined> =>
    /T\d+/.exec(await callTool(client, 'replay_batch', { query }))?.[0];
  await using reference = await startReference(['declarativeNetRequestWithHostAccess']);
  const urls = Array.from({ length: REQUESTS }, (_, n) => `${site.origin}/item/${n}`);
  for (const atOnce of [4, 20]) {
    const driver = await sidescope.attach();
    const rules = { ...DEFAULT_RULES, requestsPerSecond: 1_000_000, inFlightPerHost: atOnce, maxRequests: REQUESTS };
    await askWorker(await openView(driver, 'manifest.json'), 'updateEngagement', { rules });
    await driver.close();
    const ours: number[] = [];
    const floor: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(
        (await timed(async () => callTool(client, 'get_task', { task_id: await startBatch(), wait_seconds: 120 }))).ms,
      );
      floor.push((await timed(() => reference.run('sendInBulk', urls, atOnce))).ms);
    }
    const rate = (times: number[]): string => `${figure((REQUESTS / median(times)) * 1000)} a second`;
    const share = (median(floor) / median(ours)) * 100;
    line(
      `Bulk sending, ${atOnce} in flight`,
      rate(ours),
      `fetch ${rate(floor)}`,
      `${figure(share)}% of its rate`,
      verdict('80%', share >= 80),
    );
  }
  line('Exchanges recorded', `${await count('source:agent status:200')} of ${2 * ROUNDS * REQUESTS}`);

  const panel = await openView(await sidescope.attach(), 'sidepanel.html');
  await startBatch();
  await until('the batch', async () => performance.now() - lastArrival < 20);
  await panel.getByRole('button', { name: 'Stop' }).waitFor();
  const pressed = performance.now();
  await panel.getByRole('button', { name: 'Stop' }).dispatchEvent('click');
  await sleep(1500);
  line(
    'From Stop to the last request',
    `${figure(lastArrival - pressed)} ms`,
    '',
    '',
    verdict('250 ms', lastArrival - pressed < 250),
  );
}
