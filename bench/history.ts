import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { scratch } from './harness/local.ts';
import { fasterThan, figure, heading, line, median, timed, verdict } from './harness/report.ts';
import { callTool, startSidescope } from './harness/sidescope.ts';
import { fromCondaForge } from './peers/install.ts';
import { measureChecks, measureViews } from './views.ts';
import { type DayOptions, ROUNDS, writeLongDay } from './workloads/long-day.ts';

/** The same question in both query languages, in a few variants whose median time counts. */
export interface Search {
  work: string;
  target?: number;
  variants: readonly [ours: string, mitmproxy: string][];
}

const peerReport = z.object({
  loadMs: z.number(),
  peakMiB: z.number(),
  filters: z.array(z.object({ matches: z.number(), ms: z.number() })),
});

function runMitmproxy(har: string, searches: readonly Search[]): z.infer<typeof peerReport> {
  const filters = searches.flatMap(({ variants }) => variants.map(([, filter]) => filter));
  const script = join(import.meta.dirname, 'peers/mitmproxy_history.py');
  return peerReport.parse(
    JSON.parse(
      execFileSync(join(fromCondaForge('mitmproxy'), 'python'), [script, har, ...filters], { encoding: 'utf8' }),
    ),
  );
}

/** Imports a HAR through the command line and searches it through MCP, beside mitmproxy in its own process. */
export async function compareHistory(har: string, scope: string, searches: readonly Search[]): Promise<void> {
  const peer = runMitmproxy(har, searches);
  const empty = await timed(() => startSidescope([]));
  await empty.value[Symbol.asyncDispose]();
  const started = await timed(() => startSidescope(['--scope', scope, '--import', har]));
  await using sidescope = started.value;
  const search = async (query: string): Promise<number> =>
    Number.parseInt(await callTool(sidescope.client, 'search_traffic', { query }));

  const total = await search('');
  line('File', `${figure(statSync(har).size / 1e6)} MB, ${total} exchanges`);
  fasterThan('Import, less an empty start', started.ms - empty.ms, ['mitmproxy', peer.loadMs], 2);
  line('Peak memory of the import', `${figure(sidescope.memoryMiB().peak)} MiB`);
  for (const { work, target, variants } of searches) {
    const theirs = peer.filters.splice(0, variants.length);
    const ours: number[] = [];
    for (const [index, [query]] of variants.entries()) {
      const { ms, value } = await timed(() => search(query));
      if (value !== theirs[index]?.matches)
        line(`  ${query}`, `${value} matches`, `mitmproxy ${theirs[index]?.matches}`, 'DIFFERENT');
      ours.push(ms);
    }
    fasterThan(work, median(ours), ['mitmproxy', median(theirs.map(({ ms }) => ms))], target);
  }
  const { peak, own } = sidescope.memoryMiB();
  line(
    'Peak memory',
    `${figure(peak)} MiB (${figure(own)} own, now)`,
    `mitmproxy ${figure(peer.peakMiB)} MiB`,
    '',
    verdict('under 300 MiB', peak < 300),
  );
  await measureChecks(sidescope, total);
  await measureViews(sidescope, searches[1]?.variants[0]?.[0] ?? '');
}

const LONG_DAY_SEARCHES: readonly Search[] = [
  {
    work: 'Filter by host, method and status',
    target: 20,
    variants: [500, 404, 403].map((status) => [
      `host:api.example.test method:POST status:${status}`,
      `~d api.example.test & ~m POST & ~c ${status}`,
    ]),
  },
  {
    work: 'String in response bodies',
    target: 10,
    variants: ROUNDS.map((round) => [`res.body:invoice-${round}`, `~bs invoice-${round}`]),
  },
  {
    work: 'Regular expression holding a literal',
    target: 10,
    variants: ROUNDS.map((round) => [`res.body:~"voice-${round}-[0-9]+"`, `~bs "voice-${round}-[0-9]+"`]),
  },
  {
    work: 'String in request headers',
    target: 2,
    variants: ROUNDS.map((round) => [`req.header:beta-${round}`, `~hq beta-${round}`]),
  },
  {
    work: 'Number in response bodies',
    variants: ['4839201', '7712093', '1093384'].map((number) => [`res.body:${number}`, `~bs ${number}`]),
  },
  {
    work: 'Word in most response bodies',
    variants: ['updated', 'title', 'tags'].map((word) => [`res.body:${word}`, `~bs ${word}`]),
  },
];

export async function benchLongDay(options: DayOptions): Promise<void> {
  heading(`A long day of ${options.count} exchanges, seed ${options.seed}`);
  using folder = scratch();
  const har = join(folder.path, 'day.har');
  await writeLongDay(har, options);
  await compareHistory(har, '*.example.test', LONG_DAY_SEARCHES);
}
