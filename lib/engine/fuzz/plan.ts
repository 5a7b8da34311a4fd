import type { Args } from '../../catalog/index.ts';
import { counted, shorten } from '../../core/describe/budget.ts';
import { headerValue } from '../../core/exchange.ts';
import { extractorFor } from '../../core/fuzz/extract.ts';
import { linesOf } from '../../core/fuzz/list-file.ts';
import { nextOrders } from '../../core/fuzz/orders.ts';
import { countSecrets, isRange } from '../../core/fuzz/payloads.ts';
import { scheduleOf } from '../../core/fuzz/schedule.ts';
import { type Extraction, type FuzzJob, fuzzJob, type FuzzMode, type Payloads } from '../../core/fuzz/stored.ts';
import { noSuchPoint } from '../../core/insertion/apply.ts';
import type { InsertionPoint } from '../../core/insertion/point.ts';
import { insertionPoints } from '../../core/insertion/points.ts';
import { maskExchange } from '../../core/masked-exchange.ts';
import { handlesIn } from '../../core/secrets/handle.ts';
import type { TaskRecord } from '../../core/task.ts';
import type { Plan } from '../../tools/handler.ts';
import type { Workspace } from '../workspace.ts';

type FuzzArgs = Args<'fuzz_request'>;

/** With these, every answer could be an empty 304. */
const CONDITIONAL_HEADERS = ['if-none-match', 'if-modified-since'];

const MODE_WORDS: Record<FuzzMode, string> = {
  one_at_a_time: 'one at a time',
  in_step: 'in step',
  combinations: 'in all combinations',
};

/** Takes an id in any case, or a name that only one point has. */
function idOf(given: string, points: readonly InsertionPoint[]): string {
  if (points.some(({ id }) => id === given)) return given;
  const wanted = given.trim().toLowerCase();
  const [only, other] = points.filter(({ id, name }) => id.toLowerCase() === wanted || name.toLowerCase() === wanted);
  if (!only || other) throw noSuchPoint(given);
  return only.id;
}

function extractionIn(args: FuzzArgs): Extraction | undefined {
  const [extraction, other] = (['regex', 'json_path', 'selector'] as const).flatMap((by) =>
    args[by] ? [{ by, text: args[by] }] : [],
  );
  if (other) throw new Error('Give only one of regex, json_path and selector.');
  if (extraction) extractorFor(extraction);
  return extraction;
}

async function readLists(args: FuzzArgs, workspace: Workspace): Promise<{ lists: Payloads[]; concerns: string[] }> {
  const { lens } = workspace.secrets;
  const given = args.values ? [args.values] : args.lists?.map((list) => (list.includes('\n') ? linesOf(list) : list));
  if (!given?.length || (args.values && args.lists)) throw new Error('Give either values or lists.');
  const lists: Payloads[] = [];
  const concerns = new Set<string>();
  for (const list of given) {
    if (typeof list !== 'string' || isRange(list)) {
      lists.push(list);
      continue;
    }
    const { name, payloads } = await workspace.payloadLists.require(list);
    const secrets = countSecrets([payloads], lens);
    if (secrets > 0) concerns.add(`The list “${lens.text(name)}” holds ${counted(secrets, 'secret')}.`);
    lists.push(payloads);
  }
  if (
    args.encode?.length &&
    (countSecrets(lists, lens) > 0 || lists.flat().some((value) => !handlesIn(value).next().done))
  ) {
    const cause = [...concerns].join(' ') || 'A payload holds a secret.';
    throw new Error(
      `${cause} A secret cannot be encoded, since masking might then miss it. Leave out one or the other.`,
    );
  }
  return { lists, concerns: [...concerns] };
}

export async function planFuzzing(args: FuzzArgs, workspace: Workspace): Promise<Plan> {
  const { id, identity, mode = 'one_at_a_time', encode = [], raw = false } = args;
  const { request } = maskExchange(await workspace.requireInScope(id), workspace.secrets.lens);
  const known = insertionPoints(request);
  const points = args.points.map((given) => idOf(given, known));
  if (new Set(points).size < points.length) throw new Error('A point is given twice. Give each once.');
  const { lists, concerns } = await readLists(args, workspace);
  const removeHeaders = CONDITIONAL_HEADERS.filter(
    (name) => headerValue(request.headers, name) !== undefined && !points.includes(`header:${name}`),
  );
  const extract = extractionIn(args);
  const job: FuzzJob = { originalId: id, identity, points, lists, mode, encode, raw, removeHeaders, extract };

  const { count } = scheduleOf(job);
  const orders = await nextOrders(job, args.max_requests ?? workspace.engagement.rules.maxRequests, new Set());
  const where = shorten(points.join(', '), 80) + (points.length > 1 ? ` ${MODE_WORDS[mode]}` : '');
  const pause = orders.length < count ? `, pausing after each ${orders.length}` : '';
  return {
    summary: `Fuzz ${where} of #${id} with ${counted(count, 'request')}${pause}`,
    orders,
    requests: orders.length,
    hosts: [new URL(request.url).host],
    exchangeIds: [id],
    concerns,
    binding: job,
  };
}

/** The next stretch of a paused job. Its lists are read again, since an approval covers only its own stretch. */
export async function planMoreFuzzing(
  { binding, stretch }: TaskRecord,
  finished: ReadonlySet<number>,
  workspace: Workspace,
): Promise<Pick<Plan, 'orders' | 'concerns'>> {
  const job = fuzzJob.parse(binding);
  const secrets = countSecrets(job.lists, workspace.secrets.lens);
  return {
    orders: await nextOrders(job, stretch, finished),
    concerns: secrets > 0 ? [`Its payloads hold ${counted(secrets, 'secret')}.`] : [],
  };
}
