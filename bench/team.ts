import { createHistogram, type RecordableHistogram } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import { addAccount } from '../server/auth/accounts.ts';
import { addDevice } from '../server/auth/tokens.ts';
import { openStorage } from '../server/store/open.ts';
import { startPostgres } from '../tests/support/postgres.ts';
import { freePort, runProgram, scratch, until } from './harness/local.ts';
import { figure, heading, line, median, verdict } from './harness/report.ts';
import { MAIN } from './harness/sidescope.ts';
import { LoadClient, type Tally } from './team/client.ts';
import { startPacedModel } from './team/model.ts';
import { cpuSeconds, memoryMiB } from './team/processes.ts';

const CLIENTS = 1000;
/** So a quarter of the accounts have a second browser, which is sent their events too. */
const ACCOUNTS = CLIENTS * 0.8;
const STREAMING = 200;
const REPLY_SECONDS = 30;
const WARM_UP_SECONDS = 20;
const SAMPLES = 40;
/** The soak is for one replica. Two are measured for no longer than this. */
const PAIR_SECONDS = 120;

export async function benchTeam(seconds: number, chunksASecond: number): Promise<void> {
  await measure(1, seconds, chunksASecond);
  await measure(2, Math.min(seconds, PAIR_SECONDS), chunksASecond);
}

async function addBrowsers(databaseUrl: string): Promise<string[]> {
  const { db } = await openStorage({ dataDir: '', databaseUrl });
  const accounts = Array.from({ length: ACCOUNTS }, async (_, index) => [
    await addAccount(db, `tester${index}`),
    ...(index % 4 === 0 ? [await addDevice(db, `tester${index}`)] : []),
  ]);
  return (await Promise.all(accounts).finally(() => db.destroy())).flat();
}

async function startReplica(
  parts: AsyncDisposableStack,
  env: NodeJS.ProcessEnv,
): Promise<{ port: number; pid: number }> {
  const port = await freePort();
  const args = [MAIN, 'serve', '--port', String(port), '--data-dir', parts.use(scratch()).path];
  const child = parts.use(runProgram(process.execPath, args, { ...env, SIDESCOPE_DRAIN_SECONDS: '0' }));
  child.stdout?.resume();
  await until('a replica', async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).ok);
  return { port, pid: child.pid ?? 0 };
}

/** Keeps so many clients in a run. When one has its answer, the one that has been idle longest takes its place. */
function keepChatting(clients: readonly LoadClient[], tally: Tally, signal: AbortSignal): void {
  const idle = [...clients];
  async function work(slot: number): Promise<void> {
    const start = (slot / STREAMING) * (WARM_UP_SECONDS / 2);
    await sleep(start * 1000);
    // The first replies end evenly over the length of one, so runs start at a steady rate from then on.
    for (let seconds = REPLY_SECONDS * (0.5 + slot / STREAMING) - start; !signal.aborted; seconds = REPLY_SECONDS) {
      const client = idle.shift();
      await client?.chat(seconds);
      if (client) idle.push(client);
    }
  }
  for (let slot = 0; slot < STREAMING; slot++) work(slot).catch((error: unknown) => tally.faults.push(String(error)));
}

async function measure(replicaCount: number, seconds: number, chunksASecond: number): Promise<void> {
  heading(`A team server: ${replicaCount} on PostgreSQL, ${CLIENTS} clients, ${STREAMING} streaming, for ${seconds} s`);
  await using parts = new AsyncDisposableStack();
  const postgres = parts.adopt(await startPostgres({ durable: true }), (started) => started.stop());
  const tokens = await addBrowsers(postgres.url);
  const model = parts.use(await startPacedModel(chunksASecond));
  const env = {
    DATABASE_URL: postgres.url,
    SIDESCOPE_MODEL: 'openai-compatible:paced',
    SIDESCOPE_MODEL_URL: `${model.origin}/v1`,
  };
  const replicas = await Promise.all(Array.from({ length: replicaCount }, () => startReplica(parts, env)));

  const observer = parts.adopt(new Client(postgres.url), (client) => client.end());
  let notifications = 0;
  await observer.on('notification', () => notifications++).connect();
  await observer.query('listen sidescope');
  const totals = async (): Promise<number[]> => {
    const { rows } = await observer.query(`select (select sum(xact_commit) from pg_stat_database) as commits,
      (select sum(position) from event_counters) as events`);
    const replicaCpu = replicas.reduce((total, { pid }) => total + cpuSeconds(pid), 0);
    const cpu = [
      replicaCpu,
      cpuSeconds(postgres.pid()),
      process.cpuUsage().user / 1e6 + process.cpuUsage().system / 1e6,
    ];
    return [performance.now() / 1000, Number(rows[0].events), Number(rows[0].commits), notifications, ...cpu];
  };

  const tally: Tally = { delays: createHistogram(), faults: [] };
  const ports = replicas.map(({ port }) => port);
  const clients = tokens.map((token) => parts.use(new LoadClient(token, ports, tally)));
  for (let start = 0; start < CLIENTS; start += 50) {
    await Promise.all(clients.slice(start, start + 50).map((client) => client.connect()));
  }
  const done = parts.adopt(new AbortController(), (controller) => controller.abort());
  keepChatting(clients, tally, done.signal);
  await sleep(WARM_UP_SECONDS * 1000);

  tally.delays.reset();
  const before = await totals();
  const memory: number[] = [];
  const streaming: number[] = [];
  const quarters: RecordableHistogram[] = [];
  while (memory.length < SAMPLES) {
    await sleep((seconds * 1000) / SAMPLES);
    memory.push(Math.max(...replicas.map(({ pid }) => memoryMiB(pid, 'VmRSS'))));
    streaming.push(model.streaming());
    if (memory.length % (SAMPLES / 4) !== 0) continue;
    quarters.push(tally.delays);
    tally.delays = createHistogram();
  }
  const [elapsed = 0, ...spent] = (await totals()).map((total, index) => total - (before[index] ?? 0));
  const peak = Math.max(...replicas.map(({ pid }) => memoryMiB(pid, 'VmHWM')));
  line('Replies streaming at once', String(median(streaming)), `${chunksASecond} chunks a second each`);
  reportDelays(quarters);
  reportService(tally, memory, peak);
  reportCost(
    spent.map((amount) => amount / elapsed),
    chunksASecond,
  );
}

function reportDelays(quarters: readonly RecordableHistogram[]): void {
  const delays = createHistogram();
  for (const quarter of quarters) delays.add(quarter);
  const [p50 = 0, p95 = 0, p99 = 0] = [50, 95, 99].map((share) => delays.percentile(share) / 1000);
  const spread = `p50 ${figure(p50)}, p99 ${figure(p99)} ms`;
  line('Added from model to client, p95', `${figure(p95)} ms`, spread, verdict('under 50 ms', p95 < 50));
  line('The same, quarter by quarter', `${quarters.map((part) => figure(part.percentile(95) / 1000)).join(', ')} ms`);
}

function reportService({ faults }: Tally, memory: number[], peak: number): void {
  line('Gaps, repeats and failures', String(faults.length), faults[0] ?? '', verdict('none', faults.length === 0));
  line("A replica's peak memory", `${figure(peak)} MiB`, '', verdict('under 500 MiB', peak < 500));
  const quarters = [0, 1, 2, 3].map((part) => median(memory.slice((part * SAMPLES) / 4, ((part + 1) * SAMPLES) / 4)));
  const flat = (quarters[3] ?? 0) <= (quarters[1] ?? 0) * 1.05;
  line(
    'Its memory, quarter by quarter',
    `${quarters.map(figure).join(', ')} MiB`,
    '',
    verdict('flat after the first', flat),
  );
}

/** Each figure is for one second. */
function reportCost(
  [events = 0, commits = 0, notifications = 0, replicas = 0, postgres = 0, load = 0]: number[],
  chunksASecond: number,
): void {
  const cpu = (cores: number): string[] => [`${figure(cores)} cores`, `${figure((cores / events) * 1e6)} µs an event`];
  line('Events stored', `${figure(events)} a second`);
  line('Transactions', `${figure(commits)} a second`);
  line('Notifications to all replicas', `${figure(notifications)} a second`);
  line('CPU of the replicas', ...cpu(replicas));
  line('CPU of PostgreSQL', ...cpu(postgres));
  line('CPU of the clients and the model', ...cpu(load));
  line('Replies that one core of PostgreSQL carries', `about ${figure(events / chunksASecond / postgres)}`);
}
