import { parseArgs } from 'node:util';
import { benchBrowse } from './browse.ts';
import { benchLongDay } from './history.ts';
import { benchPageTime } from './page-time.ts';
import { benchRealApp } from './real-app.ts';
import { benchScanning } from './scanning.ts';
import { benchSending } from './sending.ts';
import { benchStreaming } from './streaming.ts';
import { benchTeam } from './team.ts';
import { benchTools } from './tools.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: 'string', default: '100000' },
    seed: { type: 'string', default: '1' },
    seconds: { type: 'string', default: '600' },
    // About 60 tokens a second, in chunks of three.
    chunks: { type: 'string', default: '20' },
  },
});
const [count, seed] = [Number(values.count), Number(values.seed)];
const [seconds, chunks] = [Number(values.seconds), Number(values.chunks)];

const parts: Record<string, () => Promise<void>> = {
  day: () => benchLongDay({ count, seed, bodyScale: 1 }),
  browse: benchBrowse,
  page: benchPageTime,
  send: benchSending,
  stream: benchStreaming,
  tools: () => benchTools(count, seed),
  gitea: benchRealApp,
  scan: benchScanning,
  team: () => benchTeam(seconds, chunks),
  million: () => benchLongDay({ count: 1_000_000, seed, bodyScale: 0.04 }),
};

/** mitmproxy needs over 9 GiB for `million`, so that part runs only when it is named. */
const chosen = positionals.length > 0 ? positionals : Object.keys(parts).filter((name) => name !== 'million');
if (
  !chosen.every((name) => Object.hasOwn(parts, name)) ||
  !(count > 0 && seconds > 0 && chunks > 0) ||
  !Number.isInteger(seed)
) {
  console.error(
    `Usage: npm run bench -- [${Object.keys(parts).join('|')}]... [--count N] [--seed N] [--seconds N] [--chunks N]`,
  );
  process.exit(1);
}
for (const name of chosen) await parts[name]?.();
