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

function compareRates(work: string, times: number[], floor: number[], target?: number): void {
  const rate = (each: number[]): string => `${figure((REQUESTS / median(each)) * 1000)} a second`;
  const share = (median(floor) / median(times)) * 100;
  const result = target === undefined ? '' : verdict(`${target}%`, share >= target);
  line(work, rate(times), `fetch ${rate(floor)}`, `${figure(share)}% of its rate`, result);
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

  const startJob = async (tool: string, args: Record<string, unknown>): Promise<string | undefined> =>
    /T\d+/.exec(await callTool(client, tool, args))?.[0];
  const runJob: typeof startJob = async (tool, args) =>
    callTool(client, 'get_task', { task_id: await startJob(tool, args), wait_seconds: 120 });
  const id = Number(/#(\d+)/.exec(await callTool(client, 'search_traffic', { query }))?.[1]);
  await using reference = await startReference(['declarativeNetRequestWithHostAccess']);
  await using hearing = await startReference(['declarativeNetRequestWithHostAccess', 'webRequest']);
  await hearing.run('hearHeaders');
  const urls = Array.from({ length: REQUESTS }, (_, n) => `${site.origin}/item/${n}`);
  for (const atOnce of [4, 20]) {
    const driver = await sidescope.attach();
    const rules = { ...DEFAULT_RULES, requestsPerSecond: 1_000_000, inFlightPerHost: atOnce, maxRequests: REQUESTS };
    await askWorker(await openView(driver, 'manifest.json'), 'updateEngagement', { rules });
    await driver.close();
    const fuzzing = { id, points: ['path:2'], lists: [`1-${REQUESTS}`] };
    const times: Record<'batch' | 'fuzz' | 'floor' | 'heard', number[]> = { batch: [], fuzz: [], floor: [], heard: [] };
    for (let round = 0; round < ROUNDS; round++) {
      times.batch.push((await timed(() => runJob('replay_batch', { query }))).ms);
      times.floor.push((await timed(() => reference.run('sendInBulk', urls, atOnce))).ms);
      times.fuzz.push((await timed(() => runJob('fuzz_request', fuzzing))).ms);
      times.heard.push((await timed(() => hearing.run('sendInBulk', urls, atOnce))).ms);
    }
    compareRates(`A batch, ${atOnce} in flight`, times.batch, times.floor, 80);
    compareRates(`Fuzzing, ${atOnce} in flight`, times.fuzz, times.floor, 80);
    compareRates('  fetch that also hears its headers', times.heard, times.floor);
  }
  line('Exchanges recorded', `${await count('source:agent status:200')} of ${4 * ROUNDS * REQUESTS}`);

  const panel = await openView(await sidescope.attach(), 'sidepanel.html');
  await startJob('replay_batch', { query });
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
