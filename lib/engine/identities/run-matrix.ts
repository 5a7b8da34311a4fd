import { observationOf } from '../../core/access/observation.ts';
import { routeOf } from '../../core/access/samples.ts';
import { type Ask, asksOfRow, orderFor, type TrialPlan } from '../../core/access/trial-plan.ts';
import { describeOutcome } from '../../core/describe/exchange.ts';
import type { MatrixCell, StoredMatrix } from '../../core/identities/stored.ts';
import type { TaskResult } from '../../core/task.ts';
import { Pace } from '../../core/traffic/search/pace.ts';
import type { Job } from '../../tools/handler.ts';
import type { Desk } from '../desk.ts';
import type { Warrant } from '../egress/egress.ts';
import type { Workspace } from '../workspace.ts';
import { Roster } from './roster.ts';
import { type Tried, TrialRun } from './trial-run.ts';

const NOT_SENT: MatrixCell = { verdict: 'inconclusive', reason: 'the request could not be sent', flaw: false };

interface Sending {
  desk: Desk;
  warrant: Warrant;
  job?: Job;
}

/** Sends a plan's stages. In a task each request is a step, which a resumed run does not send again. */
export async function sendStages(
  { desk, warrant, job }: Sending,
  plan: TrialPlan,
  run: TrialRun,
  onAnswer?: (ask: Ask) => Promise<void>,
): Promise<void> {
  const step = async (ask: Ask): Promise<Omit<TaskResult, 'index'>> => {
    const [sent] = (await desk.egress.send(orderFor(ask), false, warrant)).hops;
    run.record(ask, sent.id);
    await onAnswer?.(ask);
    return { text: `${describeOutcome(sent)}, from #${ask.originalId}`, exchangeId: sent.id, group: ask.identity };
  };
  const asks = plan.stages.flat();
  for (const stage of plan.stages) {
    if (!job) for (const ask of stage) await step(ask);
    for (const { index, exchangeId } of (await job?.each(stage, step)) ?? []) {
      const ask = asks[index];
      if (ask && exchangeId !== undefined) run.record(ask, exchangeId);
    }
  }
}

function cellsOf(identities: readonly string[], tried: Tried | undefined): MatrixCell[] {
  return identities.map((name) => {
    const judgement = tried?.verdicts.get(name);
    if (!tried || !judgement) return NOT_SENT;
    const { owner, sample, baseline, attempts } = tried.trial;
    const answer = name === owner.name ? baseline : attempts.find(({ party }) => party.name === name)?.answer;
    const against = name === owner.name ? sample : baseline;
    const { verdict, reason, flaw } = judgement;
    return { verdict, reason, flaw: flaw !== undefined, exchangeId: answer?.id, baselineId: against?.id };
  });
}

/** Gives the finding's id, unless the tester has called it a false positive. */
async function raise(
  { findings, secrets }: Workspace,
  { trial, verdicts }: Tried,
  name: string,
): Promise<number | undefined> {
  const { sample, baseline: control, owner, writes, attempts } = trial;
  const { flaw, leaked = [] } = verdicts.get(name) ?? {};
  const proof = attempts.find(({ party }) => party.name === name)?.answer;
  if (!flaw || !proof || !control) return undefined;
  const route = secrets.lens.text(routeOf({ ...sample.request, url: secrets.lens.url(sample.request.url) }));
  const observation = observationOf({ flaw, leaked, route, writes, owner: owner.name, intruder: name, proof, control });
  return (await findings.observe('access check', [observation]))[0];
}

/** Runs a plan, raises its findings, and gives the grid with real URLs. */
export async function runMatrix(sending: Sending, plan: TrialPlan): Promise<StoredMatrix> {
  const { workspace } = sending.desk;
  const { signal } = sending.warrant;
  const { matrices } = workspace.identities;
  const { id, identities } = plan;
  const run = await TrialRun.begin(workspace, await Roster.load(workspace, signal), plan);
  const matrix: StoredMatrix = (await matrices.find(id)) ?? {
    id,
    startedAt: Date.now(),
    identities,
    rows: plan.rows.map(({ sampleId, owner }) => {
      const { method = '', url = '' } = workspace.traffic.summary(sampleId) ?? {};
      return { sampleId, method, url, owner, cells: identities.map(() => null) };
    }),
  };
  const rows = new Map(plan.rows.map((row, index) => [row.sampleId, { row, shown: matrix.rows[index] }]));
  await matrices.save(matrix);

  try {
    await sendStages(sending, plan, run, async ({ originalId }) => {
      const { row, shown } = rows.get(originalId) ?? {};
      if (!row || !shown || asksOfRow(row, identities).some((ask) => run.answerId(ask) === undefined)) return;
      shown.cells = cellsOf(identities, await run.judge(row));
      matrices.show(matrix);
    });

    // Every row is judged again, now that all of the probes are in.
    const pace = new Pace(signal);
    for (const { row, shown } of rows.values()) {
      const tried = await run.judge(row);
      const cells = cellsOf(identities, tried);
      for (const [column, cell] of cells.entries())
        if (tried && cell.flaw) cell.findingId = await raise(workspace, tried, identities[column] ?? '');
      if (shown) shown.cells = cells;
      if (pace.due) await pace.pause();
    }
    await run.noteHealth();
    matrix.finishedAt = Date.now();
    return matrix;
  } finally {
    await matrices.save(matrix);
  }
}
