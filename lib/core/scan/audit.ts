import { z } from 'zod';
import { auditPages } from './audit-pages.ts';
import { auditPoint, probed } from './audit-point.ts';
import { auditStored, type ProbedPoint } from './audit-stored.ts';
import { orderPoints, type PointToAudit } from './order-points.ts';
import type { RunPhase } from './steps.ts';
import type { ActiveCheckId } from './stored.ts';
import { senderFor, survey, type Surveyed, surveyTarget } from './survey.ts';
import { describePoint, type Target } from './target.ts';

const OF_NO_POINT = new Set<ActiveCheckId>(['dom-xss', 'cors-trust', 'jwt-unverified']);

async function surveyAll(
  run: RunPhase,
  name: string,
  targets: readonly Target[],
  checks: readonly ActiveCheckId[],
): Promise<Surveyed[]> {
  const surveyed = await run({
    name: `survey ${name}`,
    items: targets,
    data: survey,
    alone: targets.some(({ writes, guarded }) => writes || guarded),
    describe: ({ route }) => route,
    work: (target, probe) => surveyTarget(probe, target, checks),
  });
  return surveyed.map(({ item, data }) => ({ target: item, survey: data }));
}

async function auditAll(
  run: RunPhase,
  name: string,
  points: readonly PointToAudit[],
  checks: readonly ActiveCheckId[],
): Promise<ProbedPoint[]> {
  const audited = await run({
    name: `points ${name}`,
    items: checks.every((id) => OF_NO_POINT.has(id)) ? [] : points,
    data: probed,
    alone: points.some(({ target }) => target.writes || target.guarded),
    describe: ({ target, point }) => `The ${describePoint(point)} of ${target.route}`,
    work: (item, probe) => auditPoint(probe, item, checks),
  });
  return audited.map(({ item, data }) => ({ ...item, ...data }));
}

/** A form that keeps one value, such as a profile's, would otherwise be left with the last probe in it. */
async function restore(run: RunPhase, points: readonly ProbedPoint[]): Promise<void> {
  const written = points.filter(({ target }) => target.writes && !target.signsIn);
  await run({
    name: 'restore',
    items: [...new Map(written.map((each) => [each.target.id, each])).values()],
    data: z.null(),
    alone: true,
    describe: ({ target }) => `Write the recorded values through ${target.route} again`,
    work: async (item, probe) => (await senderFor(probe, item)).send().then(() => null),
  });
}

function stageOf({ writes, signsIn, guarded }: Target): 'reads' | 'forms' | 'sign-ins' {
  if (signsIn && writes) return 'sign-ins';
  return writes || guarded ? 'forms' : 'reads';
}

/** Reads come first, while the application is as it was recorded. The same results always lead to the same steps. */
export async function audit(
  run: RunPhase,
  targets: readonly Target[],
  checks: readonly ActiveCheckId[],
): Promise<void> {
  const stages = Object.groupBy(targets, stageOf);
  const reads = await surveyAll(run, 'reads', stages.reads ?? [], checks);
  const { likely = [], doubtful = [] } = Object.groupBy(orderPoints(reads), ({ point }) =>
    point.role === 'doubtful' ? 'doubtful' : 'likely',
  );
  const read = await auditAll(run, 'reads', likely, checks);

  const pages = reads
    .filter(({ survey: { shows } }) => shows === 'page')
    .flatMap((each) => ['', ...each.target.fragments].map((fragment) => ({ ...each, fragment })));
  if (checks.includes('dom-xss') || checks.includes('unchecked-redirect')) await auditPages(run, pages, checks);

  const forms = await surveyAll(run, 'forms', stages.forms ?? [], checks);
  const written = await auditAll(run, 'forms', orderPoints(forms), checks);
  if (checks.includes('stored-xss')) await auditStored(run, [...reads, ...forms], [...read, ...written], pages);
  await restore(run, written);

  const signIns = await surveyAll(run, 'sign-ins', stages['sign-ins'] ?? [], checks);
  await auditAll(run, 'sign-ins', orderPoints(signIns), checks);
  await auditAll(run, 'doubtful', doubtful, checks);
}
