import { catalog, type ToolName } from '../../catalog/index.ts';
import type { Need } from '../../catalog/tool.ts';
import { toTabRequest } from '../../core/editor/tab-request.ts';
import type { Answer, Capabilities, Job, Plan } from '../../tools/handler.ts';
import { handlers, planners } from '../../tools/index.ts';
import type { Warrant } from '../egress/egress.ts';
import { prepare } from '../egress/prepare.ts';
import type { Desk } from '../desk.ts';
import type { Engagements } from '../engagements.ts';
import { findingsCapabilities } from '../findings/capabilities.ts';
import { identityCapabilities, identityPlanning } from '../identities/capabilities.ts';
import { pageCapabilities, pagePlanning } from '../page/capabilities.ts';
import { crawlCapabilities, crawlPlanning } from '../crawl/capabilities.ts';
import { scanCapabilities, scanPlanning } from '../scan/capabilities.ts';
import { fuzzCapabilities, fuzzPlanning } from '../fuzz/capabilities.ts';
import { callbackCapabilities, callbackPlanning } from '../callbacks/capabilities.ts';
import { scriptCapabilities, scriptPlanning } from '../scripts/capabilities.ts';
import type { Workspace } from '../workspace.ts';
import { maskedTraffic, tokenReader } from './masked-view.ts';
import { jobOf } from './use.ts';

export interface Surroundings {
  engagements: Engagements;
  desk: Desk;
}

function scopeView(workspace: Workspace): Capabilities['scope'] {
  const { scope, seenHosts } = workspace;
  return {
    rules: scope.rules,
    check: (url) => scope.check(url),
    includes: (url) => scope.includes(url),
    get seenHosts(): Capabilities['scope']['seenHosts'] {
      return seenHosts.list();
    },
  };
}

function makers(
  { engagements, desk }: Surroundings,
  warrant: Warrant,
  job?: Job,
): { [N in Need]: () => Capabilities[N] } {
  const { workspace, egress, tasks } = desk;
  const { caller, signal } = warrant;
  const use = { desk, warrant, job };
  return {
    ...pageCapabilities(use),
    ...crawlCapabilities(use),
    ...scanCapabilities(use),
    ...fuzzCapabilities(use),
    ...callbackCapabilities(use),
    ...scriptCapabilities(use),
    ...findingsCapabilities(workspace, warrant),
    ...identityCapabilities(desk, warrant, job),
    scope: () => scopeView(workspace),
    scopeEditor: () => ({
      add: (rule) => engagements.addRules([rule], caller),
      remove: (rule) => engagements.removeRule(rule, caller),
    }),
    engagement: () => {
      const { mode, recording, rules } = workspace.engagement;
      return { mode, recording, rules };
    },
    traffic: () => maskedTraffic(workspace, signal),
    annotations: () => ({
      add: (id, { comment, status, tags = [] }, removeTags) => {
        workspace.summaryInScope(id);
        const { lens } = workspace.secrets;
        return workspace.annotate(id, (current) => ({
          comment: [current.comment, comment].filter(Boolean).join('\n'),
          status,
          tags: [...(current.tags ?? []), ...tags].filter((tag) => !removeTags.includes(lens.text(tag))),
        }));
      },
    }),
    siteMap: () => ({ routes: (query) => workspace.siteMap.routes(query, { reader: workspace.reader, signal }) }),
    siteMapEditor: () => ({
      add: (endpoints) => workspace.siteMap.add(endpoints),
      importDefinition: (text, from) => workspace.siteMap.importDefinition(text, from),
    }),
    editor: () => ({
      // Sending by hand shows no card, so what a card would have warned of goes on the tab.
      draft: async (order, note) => {
        const { request, concerns } = await prepare(order, workspace);
        const notes = [...concerns, ...(note ? [`The agent says: ${note}`] : [])];
        await workspace.drafts.open({
          name: '',
          author: 'agent',
          request: toTabRequest(request),
          originId: order.originalId,
          notes,
        });
      },
    }),
    tokens: () => tokenReader(workspace, signal),
    secrets: () => ({ mask: (text) => workspace.secrets.lens.text(text) }),
    egress: () => ({ send: (order, options) => egress.send(order, options?.followRedirects ?? false, warrant) }),
    tasks: () => tasks.controls(warrant),
    job: () => jobOf(use),
  };
}

/** The catalog pairs each tool's schema and needs with its handler, in a way that the compiler cannot follow here. */
type Untyped<Result> = (args: object, capabilities: object) => Result | Promise<Result>;

export async function runHandler(
  tool: ToolName,
  args: Record<string, unknown>,
  around: Surroundings,
  warrant: Warrant,
  job?: Job,
): Promise<Answer> {
  const make = makers(around, warrant, job);
  const needs: readonly Need[] = catalog[tool].needs;
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion
  const handler = handlers[tool] as Untyped<Answer>;
  return handler(args, Object.fromEntries(needs.map((need) => [need, make[need]()])));
}

export async function runPlanner(
  tool: ToolName,
  args: Record<string, unknown>,
  { desk }: Surroundings,
  signal: AbortSignal,
): Promise<Plan> {
  const { workspace, tasks } = desk;
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion
  const planner = planners[tool] as Untyped<Plan> | undefined;
  if (!planner) return { summary: catalog[tool].title };
  return planner(args, {
    ...identityPlanning(desk, signal),
    ...pagePlanning(desk),
    ...crawlPlanning(desk),
    ...scanPlanning(desk, signal),
    ...fuzzPlanning(desk),
    ...callbackPlanning(desk),
    ...scriptPlanning(desk),
    engagement: workspace.engagement,
    scope: scopeView(workspace),
    traffic: maskedTraffic(workspace, signal),
    tasks: { resumption: (id: string) => tasks.resumption(id) },
  });
}
