import type { CrawlPlan } from '../../core/crawl/plan.ts';
import { audit } from '../../core/scan/audit.ts';
import { mayNameAddress } from '../../core/scan/checks/server-side-request.ts';
import { digestOf, unauditedBy } from '../../core/scan/digest.ts';
import { type AuditPlan, type Omission, type Samples, samples as samplesSchema } from '../../core/scan/plan.ts';
import { withFragments } from '../../core/scan/fragments.ts';
import type { TaskResult } from '../../core/task.ts';
import type { Job } from '../../tools/handler.ts';
import { runCrawl } from '../crawl/run-crawl.ts';
import { jobOf, type Use } from '../dispatch/use.ts';
import { durableSteps, stepData } from './durable-steps.ts';
import { sampleTraffic } from './sample.ts';
import { Theatre } from './theatre.ts';
import { trySignIns } from './sign-in-forms.ts';
import { Users } from './users.ts';

const NO_LISTENER = 'the callback listener is off (--callback-port starts it), so server-side requests were not tested';

async function crawlForSamples(
  use: Use,
  job: Job,
  plan: AuditPlan,
  crawl: CrawlPlan,
): Promise<Samples & { digest: string }> {
  const { workspace } = use.desk;
  const { exchangeIds, pages, unsent, digest } = await runCrawl(use, crawl);
  const signIns = plan.stateChanging ? await trySignIns(use, job, unsent) : [];
  const choose = async (): Promise<Omit<TaskResult, 'index'>> => {
    const ids = new Set([...exchangeIds, ...signIns.map(({ exchangeId }) => exchangeId)]);
    const { targets, omitted } = await sampleTraffic(workspace, { ...plan, ids }, use.warrant.signal);
    const urlOf = (id: number): string => workspace.secrets.lens.url(workspace.traffic.summary(id)?.url ?? '');
    const data = { targets: targets.map((target) => withFragments(target, urlOf(target.id), pages)), omitted };
    return { text: `Chose ${targets.length} of the crawl's requests to audit.`, group: 'audited', data };
  };
  // The choice is a step, so that a resume audits the same ones. It sends nothing, so a restart may repeat it.
  for (;;) {
    const [result] = await job.each([plan], choose);
    if (result?.group === 'skipped') throw new Error(result.text);
    if (result?.data) return { ...samplesSchema.parse(result.data), digest: digest(signIns.map(({ form }) => form)) };
  }
}

function describe({ desk }: Use, plan: AuditPlan, samples: Samples, results: readonly TaskResult[]): string {
  const { findings, secrets } = desk.workspace;
  const steps = results.flatMap(({ data }) => stepData.safeParse(data).data ?? []);
  const ids = new Set(steps.flatMap(({ findingIds }) => findingIds));
  const count = (phase: string): number =>
    steps.filter((step) => step.phase.startsWith(phase) && step.value !== undefined).length;
  const isDeaf = plan.checks.includes('server-side-request') && !desk.callbacks.isOn;
  const cutOff = results.filter(({ group }) => group === 'unknown').map(({ index }) => `step ${index + 1}`);
  const omitted: Omission[] = [
    ...samples.omitted,
    ...samples.targets
      .filter(({ points }) => isDeaf && points.some(mayNameAddress))
      .map(({ route }) => ({ route, why: NO_LISTENER })),
    ...steps.flatMap(({ about, skipped }) => (skipped === undefined ? [] : { route: about, why: skipped })),
    ...cutOff.map((route) => ({ route, why: 'a restart cut them off (those that only read were run again)' })),
  ];
  return digestOf({
    routes: count('survey'),
    points: count('points'),
    findings: findings
      .list()
      .filter((finding) => ids.has(finding.id) && findings.inScope(finding))
      .map((finding) => ({ ...finding, title: secrets.lens.text(finding.title) })),
    omitted,
  });
}

/** Runs an approved audit, with its crawl if it has one, and gives the digest. */
export async function runAudit(use: Use, plan: AuditPlan): Promise<string> {
  const job = jobOf(use);
  const { source } = plan;
  const samples = 'crawl' in source ? await crawlForSamples(use, job, plan, source.crawl) : { ...source, digest: '' };
  const digest = (results: readonly TaskResult[]): string =>
    [describe(use, plan, samples, results), samples.digest, ...unauditedBy(plan)].filter(Boolean).join('\n');
  job.digestWith(digest);

  const results: TaskResult[] = [];
  const each: Job['each'] = async (...args) => {
    const ended = await job.each(...args);
    for (const result of ended) results.push(result);
    return ended;
  };
  await using theatre = new Theatre(use);
  const rig = { use, theatre, users: await Users.load(use, plan.identity) };
  // A crawl has just watched its user's session.
  if (!('crawl' in source)) await rig.users.requireSessions(samples.targets);
  await audit(durableSteps(rig, { ...job, each }, plan.seed), samples.targets, plan.checks);
  // The passive checks read the probes too, and their hints must be in before anyone lists the findings.
  await use.desk.workspace.checks.catchUp();
  return digest(results);
}
