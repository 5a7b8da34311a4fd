import { catalog, type ToolName } from '../../catalog/index.ts';
import type { Need } from '../../catalog/tool.ts';
import { maskExchange } from '../../core/masked-exchange.ts';
import type { Capabilities, Job, Plan, Traffic } from '../../tools/handler.ts';
import { handlers, planners } from '../../tools/index.ts';
import type { Warrant } from '../egress/egress.ts';
import type { Desk } from '../desk.ts';
import type { Engagements } from '../engagements.ts';
import type { Workspace } from '../workspace.ts';

export interface Surroundings {
  engagements: Engagements;
  desk: Desk;
}

function maskedTraffic(workspace: Workspace, signal: AbortSignal): Traffic {
  const { traffic, secrets } = workspace;
  return {
    search: (query) => traffic.search(query, { reader: workspace.reader, signal }),
    summary: (id) => {
      const summary = traffic.summary(id);
      if (!summary || !workspace.scope.includes(summary.url)) throw new Error(`There is no exchange #${id} in scope.`);
      return { ...summary, url: secrets.lens.url(summary.url) };
    },
    require: async (id) => maskExchange(await workspace.requireInScope(id), secrets.lens),
  };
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
  return {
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
    secrets: () => ({ mask: (text) => workspace.secrets.lens.text(text) }),
    egress: () => ({ send: (order, options) => egress.send(order, options?.followRedirects ?? false, warrant) }),
    tasks: () => tasks.controls(warrant),
    job: () => {
      if (!job) throw new Error('Only a background tool has a job.');
      return job;
    },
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
): Promise<string> {
  const make = makers(around, warrant, job);
  const needs: readonly Need[] = catalog[tool].needs;
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion
  const handler = handlers[tool] as Untyped<string>;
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
    engagement: workspace.engagement,
    scope: scopeView(workspace),
    traffic: maskedTraffic(workspace, signal),
    tasks: { resumption: (id: string) => tasks.resumption(id) },
  });
}
