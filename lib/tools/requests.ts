import type { Args } from '../catalog/index.ts';
import { RESULT_TOKENS, shorten } from '../core/describe/budget.ts';
import { describeAnswer, describeOutcome } from '../core/describe/exchange.ts';
import { parseQuery } from '../core/query/parse.ts';
import { type Order, parseHeaderLine, type RequestEdits } from '../core/request/order.ts';
import { MAX_REDIRECTS } from '../core/request/redirects.ts';
import type { Egress, Handler, Plan, Planner } from './handler.ts';

function editsOf(args: Omit<Args<'replay_request'>, 'id'>): RequestEdits {
  const { method, url, set_headers, remove_headers, body, body_base64, find, replace } = args;
  // Models often fill the one that they do not need with an empty string.
  if (body && body_base64) throw new Error('Give body or body_base64, not both.');
  if ((find === undefined) !== (replace === undefined)) throw new Error('Give both find and replace, or neither.');
  return {
    method,
    url,
    setHeaders: set_headers?.map(parseHeaderLine),
    removeHeaders: remove_headers,
    body: body_base64 ? Uint8Array.fromBase64(body_base64) : (body ?? body_base64),
    swap: find === undefined || replace === undefined ? undefined : { find, replace },
  };
}

const newOrder = ({ headers, ...args }: Args<'send_request'>): Order => ({
  edits: editsOf({ ...args, set_headers: headers }),
});
const replayOrder = ({ id, ...args }: Args<'replay_request'>): Order => ({
  originalId: id,
  identity: args.identity,
  edits: editsOf(args),
});

function planOne(summary: string, order: Order, followRedirects = false): Plan {
  return followRedirects
    ? {
        summary: `${summary}, and follow up to ${MAX_REDIRECTS} redirects within the scope`,
        orders: [order],
        requests: 1 + MAX_REDIRECTS,
      }
    : { summary, orders: [order], requests: 1 };
}

async function sendOne(order: Order, followRedirects: boolean | undefined, egress: Egress): Promise<string> {
  const { hops, stoppedBecause } = await egress.send(order, { followRedirects });
  const last = hops.at(-1) ?? hops[0];
  const intro = [
    ...hops.map(describeOutcome),
    ...(order.originalId === undefined
      ? []
      : [`A replay of #${order.originalId}${last.identity ? ` as ${last.identity}` : ''}.`]),
    ...(stoppedBecause ? [`The redirect was not followed: ${stoppedBecause}`] : []),
    ...(last.response?.status === 304 ? ['For the body, remove the If-None-Match and If-Modified-Since headers.'] : []),
  ];
  const text = describeAnswer(intro, last, RESULT_TOKENS);
  if (!last.response) throw new Error(text);
  return text;
}

export const draftRequest: Handler<'draft_request'> = async ({ id, headers, note, ...args }, { editor }) => {
  if (id === undefined && args.url === undefined)
    throw new Error('Give a url, or the id of an exchange to start from.');
  await editor.draft({ originalId: id, edits: editsOf({ ...args, set_headers: headers }) }, note);
  return "The draft is in the tester's editor. Nothing was sent.";
};

export const planSendRequest: Planner<'send_request'> = (args) =>
  planOne('Send a new request', newOrder(args), args.follow_redirects);

export const sendRequest: Handler<'send_request'> = (args, { egress }) =>
  sendOne(newOrder(args), args.follow_redirects, egress);

export const planReplayRequest: Planner<'replay_request'> = (args) =>
  planOne(`Replay #${args.id}`, replayOrder(args), args.follow_redirects);

export const replayRequest: Handler<'replay_request'> = (args, { egress }) =>
  sendOne(replayOrder(args), args.follow_redirects, egress);

export const planReplayBatch: Planner<'replay_batch'> = async (args, { traffic, engagement }) => {
  const edits = editsOf(args);
  const exchangeIds = [...(await traffic.search(parseQuery(args.query)))].toReversed();
  if (exchangeIds.length === 0) throw new Error('Nothing matches that query. Try it with search_traffic.');
  const requests = Math.min(exchangeIds.length, args.max_requests ?? engagement.rules.maxRequests);
  const count = requests < exchangeIds.length ? `${requests} of the ${exchangeIds.length}` : requests;
  return {
    summary: `Replay ${count} ${exchangeIds.length === 1 ? 'match' : 'matches'} of “${shorten(args.query, 200)}”`,
    orders: exchangeIds.map((originalId) => ({ originalId, identity: args.identity, edits })),
    requests,
    hosts: [...new Set(exchangeIds.map((id) => URL.parse(traffic.summary(id).url)?.host ?? ''))],
    exchangeIds,
  };
};

export const replayBatch: Handler<'replay_batch'> = async (args, { egress, job }) => {
  const edits = editsOf(args);
  const results = await job.each(job.exchangeIds, async (originalId) => {
    const [sent] = (await egress.send({ originalId, identity: args.identity, edits })).hops;
    return {
      text: `${describeOutcome(sent)}, from #${originalId}`,
      exchangeId: sent.id,
      group: String(sent.response?.status ?? 'failed'),
    };
  });
  const groups = Map.groupBy(results, ({ group }) => group);
  return `Results: ${Array.from(groups, ([group, members]) => `${members.length} × ${group}`).join(', ')}.`;
};
