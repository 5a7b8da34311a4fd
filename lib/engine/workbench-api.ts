import { callFor } from '../core/editor/tab-call.ts';
import { fromTabRequest, toTabRequest } from '../core/editor/tab-request.ts';
import { errorMessage } from '../core/errors.ts';
import { parseQuery } from '../core/query/parse.ts';
import { pathOf, type Route } from '../core/site-map/route.ts';
import { type Branch, childrenOf, routesAt } from '../core/site-map/tree.ts';
import { sortRows } from '../core/sort-rows.ts';
import { Pace } from '../core/traffic/search/pace.ts';
import type { EditorTab, Listing, SiteNode, WorkbenchApi } from '../core/workbench-api.ts';
import { pageIn, type ToolResult } from '../core/worker-api.ts';
import type { Engine } from './engine.ts';
import type { Workspace } from './workspace.ts';

const LONGEST_WAIT_SECONDS = 600;

/** Scrolling asks for page after page of one result, and a tree for level after level. A failure is not kept. */
function lastResult<Value>(): (key: unknown, compute: () => Promise<Value>) => Promise<Value> {
  let last: { key: string; value: Promise<Value> } | undefined;
  return (given, compute) => {
    const key = JSON.stringify(given);
    if (last?.key === key) return last.value;
    const value = compute();
    last = { key, value };
    value.catch(() => (last = last?.value === value ? undefined : last));
    return value;
  };
}

function describeNode({ leaf, ...node }: Branch, { traffic }: Workspace): SiteNode {
  if (!leaf) return node;
  const statuses = new Set(leaf.ids.map((id) => traffic.summary(id)?.status ?? 0));
  const route = {
    method: leaf.method,
    url: leaf.origin + pathOf(leaf),
    statuses: [...statuses].toSorted((a, b) => a - b),
    summary: leaf.declared[0]?.summary || undefined,
    sampleId: leaf.ids[0],
  };
  return { ...node, route };
}

/** Gives the id of the exchange, and throws the refusal if there is none. */
async function sendByHand(engine: Engine, workspace: Workspace, { request, originId }: EditorTab): Promise<number> {
  const run = (call: { tool: string; args: Record<string, unknown> }): Promise<ToolResult> => {
    if (engine.engagements.workspace !== workspace) throw new Error('The engagement was switched meanwhile.');
    return engine.runByHand(call.tool, call.args);
  };
  const recorded = originId === undefined ? undefined : await workspace.traffic.get(originId);
  const origin = recorded && workspace.scope.includes(recorded.request.url) ? recorded : undefined;
  let { text } = await run(callFor(fromTabRequest(request), origin));

  // A slow answer has become a task, whose result follows one line of state.
  const taskId = /^task_id: (\w+)/.exec(text)?.[1];
  if (taskId !== undefined) {
    do ({ text } = await run({ tool: 'get_task', args: { task_id: taskId, wait_seconds: LONGEST_WAIT_SECONDS } }));
    while (text.startsWith('running'));
    text = text.slice(text.indexOf('\n') + 1);
  }
  const cited = /^#(\d+) \S+ http/.exec(text)?.[1];
  if (cited === undefined) throw new Error(text);
  return Number(cited);
}

/** One view's workbench requests. */
export function createWorkbenchApi(engine: Engine): WorkbenchApi {
  const workspace = (): Workspace => engine.engagements.workspace;
  const [rememberRows, rememberRoutes] = [lastResult<Uint32Array>(), lastResult<Route[]>()];
  let annotations = 0;
  /** The state's revision is published a moment late, so what it would miss is counted too. */
  const revision = (): unknown[] => {
    const { trafficRevision, siteMapRevision } = engine.state.current;
    return [workspace().engagement.id, workspace().traffic.count, trafficRevision, siteMapRevision, annotations];
  };

  const routes = (query: string): Promise<Route[]> =>
    rememberRoutes([query, revision()], async () =>
      workspace().siteMap.routes(query.trim() === '' ? undefined : parseQuery(query), {}),
    );

  const rows = ({ query, sort, node }: Listing): Promise<Uint32Array> =>
    rememberRows([query, sort, node, revision()], async () => {
      const { traffic } = workspace();
      const ids =
        node === undefined
          ? await traffic.search(parseQuery(query))
          : Uint32Array.from(routesAt(await routes(query), node).flatMap((route) => route.ids))
              .toSorted()
              .toReversed();
      return sort ? sortRows(ids, sort, (id) => traffic.summary(id), new Pace(undefined)) : ids;
    });

  return {
    listTraffic: async (listing, { offset, limit }) => {
      const ids = await rows(listing);
      return {
        total: ids.length,
        rows: [...ids.subarray(offset, offset + limit)].flatMap((id) => workspace().traffic.summary(id) ?? []),
      };
    },
    listTrafficIds: async (listing, { offset, limit }) => [...(await rows(listing)).subarray(offset, offset + limit)],
    findTrafficRow: async (listing, id) => (await rows(listing)).indexOf(id),
    streamMessages: (id, range) => workspace().traffic.streamMessages(id, range),
    annotate: async (ids, changes) => {
      const open = workspace();
      await Promise.all(ids.map((id) => open.annotate(id, () => changes))).finally(() => annotations++);
    },

    siteMapLevel: async (parent, query, range) => {
      const { total, rows: branches } = pageIn(childrenOf(await routes(query), parent), range);
      return { total, rows: branches.map((branch) => describeNode(branch, workspace())) };
    },

    listTabs: () => workspace().drafts.list(),
    getTab: (id) => workspace().drafts.get(id),
    openTab: async (from) => {
      const open = workspace();
      const { drafts } = open;
      if ('request' in from) return drafts.open({ name: '', author: 'tester', request: from.request, notes: [] });
      const { request } = await open.requireForTester(from.exchangeId);
      const notes = request.body.incomplete ? [`The recorded body is incomplete: ${request.body.incomplete}.`] : [];
      return drafts.open({
        name: '',
        author: 'tester',
        request: toTabRequest(request),
        originId: from.exchangeId,
        notes,
      });
    },
    saveTab: async (id, changes) => {
      await workspace().drafts.save(id, changes);
    },
    closeTab: (id) => workspace().drafts.close(id),
    sendTab: async (id, request) => {
      const [open, at] = [workspace(), Date.now()];
      const tab = await open.drafts.save(id, { request });
      const send = await sendByHand(engine, open, tab).then(
        (exchangeId) => ({ at, exchangeId }),
        (error: unknown) => ({ at, refusal: errorMessage(error) }),
      );
      if ('exchangeId' in send) await open.drafts.recordSend(id, send);
      return send;
    },
  };
}
