import { join } from 'node:path';
import { z } from 'zod';
import { catalog, listedTools } from '../lib/catalog/index.ts';
import { scratch, serve, type Site, until } from './harness/local.ts';
import { figure, heading, line, timed } from './harness/report.ts';
import { askTool, askWorker, callTool, openView, type Sidescope, startSidescope } from './harness/sidescope.ts';
import { timeViews } from './view-times.ts';
import { writeLongDay } from './workloads/long-day.ts';
import { type Subjects, TOOL_CALLS } from './workloads/tool-calls.ts';

const SMALL_SHARE = 50;
const ORDERS = 5;
/** Later calls act on these tasks, or nobody ends them. */
const LEFT_RUNNING = new Set(['fuzz_request', 'ask_user_to_act']);

const toolResult = z.object({ outcome: z.string(), text: z.string() });

const HOME = `<link rel=icon href=data:,><a href=/form>Search</a><script type=module>
  for (let n = 1; n <= ${ORDERS}; n++) await (await fetch('/orders/' + n)).text();
  const news = new EventSource('/news');
  news.onmessage = () => news.close();
</script>`;

function startSite(): Promise<Site> {
  return serve(({ url = '' }, response) => {
    if (url === '/news') return void response.setHeader('content-type', 'text/event-stream').end('data: open\n\n');
    if (url.startsWith('/orders/'))
      return void response.setHeader('content-type', 'application/json').end(JSON.stringify({ order: url }));
    response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'session=Yh4kQz8Lw2Np6RtVb9Xc' });
    response.end(url === '/' ? HOME : '<form><input name=q aria-label=Words><button>Search</button></form>');
  });
}

async function timeTools(sidescope: Sidescope, origin: string): Promise<Map<string, number>> {
  const { client } = sidescope;
  const idOf = (path: string): Promise<number> =>
    until(path, async () => Number(/#(\d+)/.exec(await callTool(client, 'search_traffic', { query: path }))?.[1]));
  const [live, stream] = [await idOf(`url:${origin}/orders/${ORDERS}`), await idOf(`url:${origin}/news`)];
  const subjects: Subjects = { origin, live, stream, task: '', finding: '', ref: '' };
  await using browser = await sidescope.attach();
  const page = await openView(browser, 'manifest.json');
  const times = new Map<string, number>();
  for (const [name, argsFor, note] of TOOL_CALLS) {
    const { tier, bucket } = catalog[name];
    const args = argsFor(subjects);
    const finish = async (text: string): Promise<void> => {
      subjects.task = /^task_id: (T\d+)/.exec(text)?.[1] ?? subjects.task;
      if (!text.startsWith('task_id') || LEFT_RUNNING.has(name)) return;
      await callTool(client, 'get_task', { task_id: subjects.task, wait_seconds: 600 });
    };
    const { ms, value: text } = await timed(async () => {
      // Through MCP, a locked tool would wait for a person.
      const reply = tier === 'locked' ? askWorker(page, 'runTool', name, args) : askTool(client, name, args);
      const result = toolResult.parse(await reply);
      if (result.outcome !== 'done') throw new Error(`${name} failed: ${result.text}`);
      if (bucket === 'windowed') await finish(result.text);
      return result.text;
    });
    if (bucket === 'background') await finish(text);
    if (name === 'create_finding') subjects.finding = /F\d+/.exec(text)?.[0] ?? '';
    if (name === 'snapshot_page') subjects.ref = /\be\d+/.exec(text)?.[0] ?? '';
    times.set(note ? `${name}: ${note}` : name, ms);
  }
  return times;
}

async function timeEngagement(count: number, seed: number): Promise<Map<string, number>> {
  using folder = scratch();
  const har = join(folder.path, 'day.har');
  await writeLongDay(har, { count, seed, bodyScale: 1 });
  await using site = await startSite();
  const scope = ['--scope', '*.example.test', '--scope', site.origin, '--import', har, '--open', site.origin];
  await using sidescope = await startSidescope([
    ...scope,
    '--mode',
    'autonomous',
    '--rate',
    '200',
    '--callback-port',
    '0',
  ]);
  return new Map([...(await timeTools(sidescope, site.origin)), ...(await timeViews(sidescope))]);
}

/** Each is a first call, so no cache has been filled for it. A background tool is timed until its task has started. */
export async function benchTools(count: number, seed: number): Promise<void> {
  const untimed = listedTools.filter(({ name }) => !TOOL_CALLS.some(([called]) => called === name));
  if (untimed.length > 0) throw new Error(`TOOL_CALLS lacks ${untimed.map(({ name }) => name).join(', ')}.`);
  const few = Math.ceil(count / SMALL_SHARE);
  heading(`Every tool and view, with ${few} and ${count} exchanges, seed ${seed}, the slowest first`);
  const small = await timeEngagement(few, seed);
  const large = await timeEngagement(count, seed);
  for (const [work, ms] of [...large].toSorted(([, a], [, b]) => b - a)) {
    line(work, `${figure(small.get(work) ?? Number.NaN)} ms`, `${figure(ms)} ms`);
  }
}
