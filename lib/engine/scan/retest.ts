import { z } from 'zod';
import { refusalIn } from '../../core/access/refusal.ts';
import { Cancelled, errorMessage, NotNow } from '../../core/errors.ts';
import type { Finding, Retest } from '../../core/findings/finding.ts';
import type { Order } from '../../core/request/order.ts';
import type { Answer } from '../../core/scan/answer.ts';
import { audit } from '../../core/scan/audit.ts';
import { evidenceOf, spotOf } from '../../core/scan/observation.ts';
import { requestsFor } from '../../core/scan/plan.ts';
import type { Flaw, Probe } from '../../core/scan/probe.ts';
import { Sender } from '../../core/scan/sender.ts';
import type { RunPhase } from '../../core/scan/steps.ts';
import { activeCheckId } from '../../core/scan/stored.ts';
import { type Target, target } from '../../core/scan/target.ts';
import type { Use } from '../dispatch/use.ts';
import type { Workspace } from '../workspace.ts';
import { Journal } from './journal.ts';
import { liveProbe, type Rig } from './live-probe.ts';
import { sampleTraffic } from './sample.ts';
import { Theatre } from './theatre.ts';
import { Users } from './users.ts';

const MOST_REQUESTS = 150;

export const activeRetestPlan = z.object({
  findingId: z.int(),
  check: activeCheckId,
  spot: z.string(),
  /** The one with the flaw, and then any that showed what it had stored. */
  targets: z.tuple([target], target),
});
type ActiveRetestPlan = z.infer<typeof activeRetestPlan>;

/** An old probe proves nothing once its marker is in the page or its token is spent, so the check is run again. */
export async function planActiveRetest(
  workspace: Workspace,
  { id: findingId, cause, evidence }: Finding,
  signal: AbortSignal,
): Promise<{ binding: ActiveRetestPlan; orders: Order[]; requests: number; summary: string }> {
  const { sampleId = 0, spot = '', fragment } = cause?.probed ?? {};
  const cited = await Array.fromAsync(workspace.traffic.read(evidence.map(({ exchangeId }) => exchangeId)));
  const shownIn = cause?.check === 'stored-xss' ? cited.flatMap(({ parentId }) => parentId ?? []) : [];
  const wanted = { ids: new Set([workspace.summaryInScope(sampleId).id, ...shownIn]), stateChanging: true, skip: [] };
  const { targets } = await sampleTraffic(workspace, wanted, signal);
  const flawed = targets.find(({ id }) => id === sampleId);
  if (!flawed) throw new Error(`#${sampleId}, which F${findingId} was found in, cannot be audited any more.`);

  const own = {
    ...flawed,
    points: flawed.points.filter(({ id }) => id === spot),
    fragments: fragment ? [fragment] : [],
  };
  const others = targets.filter((each) => each !== flawed).map((each): Target => ({ ...each, points: [] }));
  const check = activeCheckId.parse(cause?.check);
  return {
    summary: `Retest F${findingId}: run ${check} again on ${own.route}${own.writes ? ', which may change data' : ''}`,
    binding: { findingId, check, spot, targets: [own, ...others] },
    orders: [{ originalId: sampleId, edits: {} }],
    requests: Math.min(MOST_REQUESTS, requestsFor([own]).most),
  };
}

interface Trail {
  flaws: Flaw[];
  sent: Answer[];
  errors: string[];
}

function plainSteps(rig: Rig, { flaws, sent, errors }: Trail): RunPhase {
  const live = liveProbe(rig, crypto.randomUUID(), new Journal(), async (flaw) => void flaws.push(flaw));
  const send: Probe['send'] = async (...args) => {
    const answer = await live.send(...args);
    sent.push(answer);
    return answer;
  };
  return async (phase) => {
    const done = [];
    for (const item of phase.items) {
      try {
        done.push({ item, data: await phase.work(item, { ...live, send }) });
      } catch (error) {
        if (error instanceof Cancelled || (error instanceof NotNow && sent.length === 0)) throw error;
        errors.push(errorMessage(error));
      }
    }
    return done;
  };
}

async function judge(rig: Rig, plan: ActiveRetestPlan, trail: Trail): Promise<Omit<Retest, 'at'>> {
  const { desk, warrant } = rig.use;
  const [flawed] = plan.targets;
  const sample = await desk.workspace.requireInScope(flawed.id);
  const flaw = trail.flaws.find((each) => spotOf(each) === plan.spot);
  if (flaw) return { verdict: 'still present', reason: flaw.seen, evidence: evidenceOf(flaw, sample.request) };

  const { method } = sample.request;
  const last = trail.sent.findLast(
    ({ exchange }) => exchange.parentId === flawed.id && exchange.request.method === method,
  );
  const evidence: Retest['evidence'] = last ? [{ exchangeId: last.exchange.id, role: 'proof', highlights: [] }] : [];
  const inconclusive = (reason: string): Omit<Retest, 'at'> => ({ verdict: 'inconclusive', reason, evidence });
  const [error] = trail.errors;
  if (error !== undefined) return inconclusive(`The check did not finish: ${desk.workspace.secrets.lens.text(error)}`);
  if (plan.check === 'server-side-request' && !desk.callbacks.isOn)
    return inconclusive('The callback listener is off.');

  warrant.signal.throwIfAborted();
  const probe = liveProbe(rig, '', new Journal(), async () => {});
  const control = await new Sender(
    probe,
    flawed,
    await probe.recorded(flawed.id),
    flawed.guarded ? 'always' : 'never',
  ).send();
  evidence.push({ exchangeId: control.exchange.id, role: 'control', highlights: [] });
  const refusal = refusalIn(control.exchange);
  if (refusal && refusal.words !== refusalIn(sample)?.words)
    return inconclusive(`The control, which is the request with its true values, got ${refusal.words}.`);
  return { verdict: 'fixed', reason: 'The check finds nothing now, and the control is still served.', evidence };
}

export async function runActiveRetest(use: Use, plan: ActiveRetestPlan): Promise<Retest> {
  const trail: Trail = { flaws: [], sent: [], errors: [] };
  await using theatre = new Theatre(use);
  const rig = { use, theatre, users: await Users.load(use, undefined) };
  await audit(plainSteps(rig, trail), plan.targets, [plan.check]);
  const retest = { at: Date.now(), ...(await judge(rig, plan, trail)) };
  await use.desk.workspace.findings.addRetest(plan.findingId, retest);
  return retest;
}
