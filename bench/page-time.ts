import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, runProgram, scratch, serve, type Site, until } from './harness/local.ts';
import { closeTo, heading, line, median } from './harness/report.ts';
import { callTool, startSidescope } from './harness/sidescope.ts';
import { fromCondaForge } from './peers/install.ts';
import { startBareBrowser, startReference } from './peers/reference.ts';

const FETCHES = 1000;
const ROUNDS = 7;
/** Long enough for one contender's work after its lap, such as storing and checking, to stay out of the next. */
const REST_MS = 1000;

/** The page waits for its turn and times itself, so that no test driver is attached to it. */
const PAGE = `<link rel=icon href=data:,><script type=module>
  for (let ms = 0; ; ) {
    await (await fetch('/turn?ms=' + ms)).text();
    const start = performance.now();
    let next = 0;
    const lane = async () => { while (next++ < ${FETCHES}) await (await fetch('/item/' + next)).json(); };
    await Promise.all(Array.from({ length: 6 }, lane));
    ms = performance.now() - start;
  }
</script>`;

interface Track extends Site {
  lap(): Promise<number>;
}

async function startTrack(): Promise<Track> {
  const events = new EventEmitter();
  let go: (() => void) | undefined;
  const site = await serve(({ url = '' }, response) => {
    if (url === '/') return void response.setHeader('content-type', 'text/html').end(PAGE);
    response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' });
    if (!url.startsWith('/turn'))
      return void response.end(JSON.stringify({ url, at: Math.random(), text: 'lorem ipsum '.repeat(150) }));
    go = () => response.end();
    events.emit('lap', Number(url.split('=')[1]));
  });
  const lap = async (): Promise<number> => {
    const start = await until('the page', async () => go);
    const finished = once(events, 'lap');
    start();
    return Number((await finished)[0]);
  };
  return { ...site, lap };
}

export async function benchPageTime(): Promise<void> {
  heading(`Page time: ${FETCHES} fetches, 6 at a time, median of ${ROUNDS} interleaved rounds`);
  await using running = new AsyncDisposableStack();
  const track = async (): Promise<Track> => running.use(await startTrack());
  const tracks = {
    bare: await track(),
    minimal: await track(),
    mitmproxy: await track(),
    recorded: await track(),
    idle: await track(),
    outside: await track(),
  };

  await running.use(startBareBrowser()).pipe.send('Target.createTarget', { url: tracks.bare.origin });
  await running.use(await startReference(['debugger'])).run('record', tracks.minimal.origin);
  await running.use(await startReference(['declarativeNetRequestWithHostAccess'])).run('idle', tracks.idle.origin);
  const [port, { path }] = [await freePort(), running.use(scratch())];
  const proxyArgs = [
    '-q',
    '--mode',
    `reverse:${tracks.mitmproxy.origin}@127.0.0.1:${port}`,
    '--set',
    `confdir=${path}`,
    '-w',
    join(path, 'flows'),
  ];
  running.use(runProgram(join(fromCondaForge('mitmproxy'), 'mitmdump'), proxyArgs));
  await until('mitmproxy', () => fetch(`http://127.0.0.1:${port}/item/0`));
  await running.use(startBareBrowser()).pipe.send('Target.createTarget', { url: `http://127.0.0.1:${port}/` });
  const sidescope = running.use(
    await startSidescope(['--scope', tracks.recorded.origin, '--open', tracks.recorded.origin]),
  );
  running.use(await startSidescope(['--scope', tracks.recorded.origin, '--open', tracks.outside.origin]));

  const laps = new Map(Object.values(tracks).map((each): [Track, number[]] => [each, []]));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [each, times] of laps) {
      const ms = await each.lap();
      if (round > 0) times.push(ms);
      await sleep(REST_MS);
    }
  }
  const time = (each: Track): number => median(laps.get(each) ?? []);
  closeTo('A recorded tab', time(tracks.recorded), ['minimal recorder', time(tracks.minimal)], 1.1);
  closeTo('A recorded tab', time(tracks.recorded), ['mitmproxy', time(tracks.mitmproxy)], 1);
  closeTo('An out-of-scope tab', time(tracks.outside), ['bare browser', time(tracks.bare)], 1.03);
  closeTo('An out-of-scope tab', time(tracks.outside), ['an idle extension', time(tracks.idle)]);
  const kept = Number.parseInt(await callTool(sidescope.client, 'search_traffic', { query: 'path:/item/ body:lorem' }));
  line('Bodies kept', `${kept} of ${FETCHES * (ROUNDS + 1)}`);
}
