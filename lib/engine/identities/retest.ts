import { highlightsOf } from '../../core/access/observation.ts';
import { refusalIn } from '../../core/access/refusal.ts';
import { doubtAbout, judgeWritten, type Outcome, outcome, type Replay } from '../../core/access/retest.ts';
import { changesUser } from '../../core/access/samples.ts';
import type { TrialPlan } from '../../core/access/trial-plan.ts';
import type { Exchange } from '../../core/exchange.ts';
import type { Evidence, Finding, Retest } from '../../core/findings/finding.ts';
import { sessionValues } from '../../core/identities/places.ts';
import { NOBODY } from '../../core/identities/stored.ts';
import type { Desk } from '../desk.ts';
import type { Warrant } from '../egress/egress.ts';
import { runActiveRetest } from '../scan/retest.ts';
import type { Workspace } from '../workspace.ts';
import { orderOf, type Replayed, type RetestPlan } from './plan-retest.ts';
import { Roster } from './roster.ts';
import { sendStages } from './run-matrix.ts';
import { TrialRun } from './trial-run.ts';

interface Result extends Outcome {
  proof?: Exchange;
  control?: Exchange;
}

async function retestAccess(run: TrialRun, row: TrialPlan['rows'][number], intruder: string): Promise<Result> {
  const { trial, verdicts } = (await run.judge(row)) ?? {};
  const { answer: proof, party } = trial?.attempts.find((attempt) => attempt.party.name === intruder) ?? {};
  const { verdict, reason = 'the proof could not be sent', leaked = [] } = verdicts?.get(intruder) ?? {};
  const result = (word: Retest['verdict'], why: string): Result => ({
    ...outcome(word, why, proof && highlightsOf(leaked, proof)),
    proof,
    control: trial?.baseline,
  });
  if (verdict === 'allowed') return result('still present', `${intruder} still gets what ${row.owner} gets.`);
  if (verdict !== 'denied') return result('inconclusive', `As ${intruder}: ${reason}.`);
  if (!trial?.baseline || (refusalIn(trial.baseline)?.kind ?? 'redirect') !== 'redirect')
    return result('inconclusive', `${row.owner}, the owner, is refused too, so the route or the object may be gone.`);
  if (intruder !== NOBODY && party?.health !== 'signed in' && proof?.response?.status !== 403)
    return result('inconclusive', `As ${intruder}, ${reason}, but nothing shows that its session still works.`);
  return result('fixed', `As ${intruder}, ${reason}, while ${row.owner} is still served.`);
}

function judgeReplay({ checks }: Workspace, { author, cause, evidence }: Finding, replay: Replay): Outcome {
  const { original, fresh } = replay;
  if (author !== 'passive check' || !cause)
    return judgeWritten(replay, evidence.find(({ exchangeId }) => exchangeId === original.id)?.highlights ?? []);
  const rechecked = checks.recheck(cause, original, fresh);
  const doubt = rechecked.verdict === 'fixed' ? doubtAbout(replay) : undefined;
  return doubt === undefined ? rechecked : outcome('inconclusive', doubt);
}

export async function runRetest(desk: Desk, warrant: Warrant, plan: RetestPlan): Promise<Retest> {
  if ('check' in plan) return runActiveRetest({ desk, warrant }, plan);
  const { findingId, pairs, trial } = plan;
  const { workspace, egress } = desk;
  const finding = workspace.findings.require(findingId);
  const run = await TrialRun.begin(workspace, await Roster.load(workspace, warrant.signal), trial);
  await sendStages({ desk, warrant }, trial, run);
  const resend = async (item: Replayed): Promise<{ original: Exchange; fresh: Exchange }> => {
    const [sent] = (await egress.send(orderOf(item), false, warrant)).hops;
    return { original: await workspace.requireInScope(item.id), fresh: await workspace.requireInScope(sent.id) };
  };

  const results: Result[] = [];
  for (const [index, { proof, control: controlItem }] of pairs.entries()) {
    const row = trial.rows[index];
    if (row) {
      results.push(await retestAccess(run, row, proof.identity ?? NOBODY));
      continue;
    }
    const { original, fresh } = await resend(proof);
    const control = controlItem && (await resend(controlItem));
    const isAnonymous = sessionValues(original.request).length === 0 || changesUser(original.request);
    const health = isAnonymous ? undefined : await run.health(proof.identity ?? NOBODY);
    const probe = trial.probes.find(({ identity }) => identity === proof.identity);
    results.push({
      ...judgeReplay(workspace, finding, { original, fresh, control, health }),
      proof: fresh,
      control: control?.fresh ?? (probe && (await run.answer(probe))),
    });
  }

  const worst = (verdict: Retest['verdict']): Result | undefined => results.find((each) => each.verdict === verdict);
  const { verdict = 'inconclusive', reason = '' } = worst('still present') ?? worst('inconclusive') ?? results[0] ?? {};
  const evidence = results.flatMap(({ proof, control, highlights, verdict: note }): Evidence[] => [
    ...(proof ? [{ exchangeId: proof.id, role: 'proof' as const, note, highlights }] : []),
    ...(control ? [{ exchangeId: control.id, role: 'control' as const, highlights: [] }] : []),
  ]);
  const retest = { at: Date.now(), verdict, reason, evidence };
  await workspace.findings.addRetest(findingId, retest);
  await run.noteHealth();
  return retest;
}
