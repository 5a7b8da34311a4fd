import { BUILT_IN_CHECKS } from '../../core/checks/index.ts';
import { dropOldest } from '../../core/drop-oldest.ts';
import { parseQuery } from '../../core/query/parse.ts';
import { renderReport } from '../../core/reports/render.ts';
import type { ReportInput, RouteCoverage } from '../../core/reports/report-input.ts';
import { pathOf, type Route } from '../../core/site-map/route.ts';
import type { ReportFormat } from '../../protocol/report.ts';
import type { State } from '../state.ts';
import type { Workspace } from '../workspace.ts';

export type Report = Awaited<ReturnType<typeof renderReport>>;

const REPORTS_KEPT = 5;
/** The server takes 32 MiB a message, and JSON adds to the text. */
const MOST_SENT_CHARS = 20_000_000;

function coverageOf(route: Route): RouteCoverage {
  const url = `${route.origin}${pathOf(route)}${route.operation && ` ${route.operation}`}`;
  return { method: route.method, url, state: route.tests > 0 ? 'tested' : route.ids.length > 0 ? 'seen' : 'declared' };
}

/** Builds reports, and holds the last few that tool calls asked for until they are fetched. */
export class Reports {
  readonly #workspace: Workspace;
  readonly #state: State;
  readonly #kept = new Map<string, Report>();

  constructor(workspace: Workspace, state: State) {
    this.#workspace = workspace;
    this.#state = state;
  }

  /** A tool's report can leave the browser, so it is always masked, and holds only what is in scope now. */
  async buildForTool(format: ReportFormat, drafts: boolean): Promise<{ id: string; findings: number; drafts: number }> {
    const input = await this.#input({ masked: true, drafts }, true);
    const id = crypto.randomUUID().slice(0, 8);
    this.#kept.set(id, await this.#render(format, input));
    dropOldest(this.#kept, REPORTS_KEPT);
    this.#state.set({ report: { id, format, at: Date.now() } });
    return {
      id,
      findings: input.findings.length,
      drafts: input.findings.filter(({ status }) => status === 'draft').length,
    };
  }

  async buildForTester(format: ReportFormat, options: { masked: boolean; drafts: boolean }): Promise<Report> {
    return this.#render(format, await this.#input(options, false));
  }

  take(id: string): Report {
    const report = this.#kept.get(id);
    if (!report) throw new Error('That report is no longer held. Generate it again.');
    return report;
  }

  textForServer(id: string): string {
    const { text } = this.take(id);
    if (text.length > MOST_SENT_CHARS)
      throw new Error('This report is too large to pass through the server. Download it from Findings.');
    return text;
  }

  async #render(format: ReportFormat, input: ReportInput): Promise<Report> {
    const report = await renderReport(format, input);
    await this.#workspace.secrets.save();
    return report;
  }

  async #input({ masked, drafts }: { masked: boolean; drafts: boolean }, onlyInScope: boolean): Promise<ReportInput> {
    const { engagement, findings, checks, traffic, siteMap, identities, secrets, reader } = this.#workspace;
    await checks.catchUp();
    const chosen = findings.list().filter(({ status }) => status === 'confirmed' || (drafts && status === 'draft'));
    const counts = { exchanges: 0, requestsSent: 0, unchecked: 0 };
    const period = { from: Infinity, until: -Infinity };
    for (const id of await traffic.search(parseQuery(''), { reader })) {
      const row = traffic.summary(id);
      if (!row) continue;
      counts.exchanges++;
      counts.requestsSent += Number(row.source === 'agent' || row.source === 'tester');
      counts.unchecked += Number(!checks.isChecked(row));
      period.from = Math.min(period.from, row.startedAt);
      period.until = Math.max(period.until, row.startedAt);
    }
    return {
      engagement,
      findings: onlyInScope ? chosen.flatMap((finding) => findings.inScope(finding) ?? []) : chosen,
      exchange: (id) => traffic.get(id),
      coverage: {
        ...counts,
        routes: (await siteMap.routes(undefined, { reader })).map(coverageOf),
        period: counts.exchanges > 0 ? period : undefined,
        identities: identities.list().map(({ name, role }) => ({ name, role })),
        passiveChecks: [...BUILT_IN_CHECKS, ...checks.custom].map(({ title }) => title),
      },
      generatedAt: Date.now(),
      lens: masked ? secrets.lens : undefined,
    };
  }
}
