import { z } from 'zod';
import { refusalIn } from '../../core/access/refusal.ts';
import { changesUser, isWrite } from '../../core/access/samples.ts';
import { type Ask, asksOfRow, orderFor, type TrialPlan, trialPlan } from '../../core/access/trial-plan.ts';
import type { Exchange } from '../../core/exchange.ts';
import type { Evidence, Finding } from '../../core/findings/finding.ts';
import { CACHE_VALIDATOR } from '../../core/identities/apply.ts';
import { cookiesOf, csrfFieldsOf, sessionValues } from '../../core/identities/places.ts';
import { NOBODY } from '../../core/identities/stored.ts';
import type { Order } from '../../core/request/order.ts';
import { activeRetestPlan, planActiveRetest } from '../scan/retest.ts';
import type { Workspace } from '../workspace.ts';
import { probeFor } from './plan-trial.ts';
import { Roster } from './roster.ts';

const MOST_PROOFS = 3;

const replayed = z.object({ id: z.int(), identity: z.string().optional(), without: z.array(z.string()) });
export type Replayed = z.infer<typeof replayed>;

const replayPlan = z.object({
  findingId: z.int(),
  /** For an access finding, the pairs are the rows of `trial`. For any other, it holds only the probes. */
  pairs: z.array(z.object({ proof: replayed, control: replayed.optional() })),
  trial: trialPlan,
});
export const retestPlan = z.union([replayPlan, activeRetestPlan]);
export type RetestPlan = z.infer<typeof retestPlan>;

export const orderOf = ({ id, identity, without }: Replayed): Order => ({
  originalId: id,
  identity,
  edits: { removeHeaders: without },
});

/** Whether a replay differs from its original in a CSRF token or a cookie alone: fresh credentials would undo that. */
function tampersWithCredentials({ request, identity }: Exchange, parent: Exchange | undefined): boolean {
  const credentials = (of: Exchange['request']): string =>
    JSON.stringify([...csrfFieldsOf(of), ...cookiesOf(of)].map(({ value }) => value));
  return parent !== undefined && identity === undefined && credentials(request) !== credentials(parent.request);
}

async function howToReplay(workspace: Workspace, roster: Roster, exchange: Exchange): Promise<Replayed> {
  const { id, request, source, parentId = 0 } = exchange;
  const parent = source === 'browser' ? undefined : await workspace.traffic.get(parentId);
  const identity = roster.ownerOf(exchange);
  const isAnonymous = exchange.identity !== NOBODY && (identity === NOBODY || sessionValues(request).length === 0);
  if (isAnonymous || changesUser(request) || tampersWithCredentials(exchange, parent))
    return { id, without: request.headers.map(([name]) => name).filter((name) => CACHE_VALIDATOR.test(name)) };
  await roster.party(identity);
  // A header that the proof went without stays out.
  const sent = new Set(request.headers.map(([name]) => name.toLowerCase()));
  const { headers } = workspace.identities.apply(identity, request);
  return { id, identity, without: headers.map(([name]) => name).filter((name) => !sent.has(name.toLowerCase())) };
}

/** An access finding's control follows its proof. Any other uses its first control, or what its proof was made from. */
async function controlFor(
  workspace: Workspace,
  finding: Finding,
  cited: Evidence,
  proof: Exchange,
): Promise<Exchange | undefined> {
  const { evidence } = finding;
  const given = [...evidence.slice(evidence.indexOf(cited)), ...evidence].find(({ role }) => role === 'control');
  const control = await workspace.traffic.get(given?.exchangeId ?? proof.parentId ?? 0);
  if (!control || !workspace.scope.includes(control.request.url) || changesUser(control.request)) return undefined;
  return given || !(isWrite(control.request) || refusalIn(control)) ? control : undefined;
}

export async function planRetest(
  workspace: Workspace,
  findingId: number,
  signal: AbortSignal,
): Promise<{ binding: RetestPlan; orders: Order[] }> {
  const finding = workspace.findings.require(findingId);
  if (finding.author === 'active check') return planActiveRetest(workspace, finding, signal);
  const roster = await Roster.load(workspace, signal);
  const cited = finding.evidence.filter(({ role }) => role === 'proof').slice(0, MOST_PROOFS);
  if (cited.length === 0) throw new Error(`F${findingId} has no proof to replay. Mark some evidence as its proof.`);

  const pairs: z.infer<typeof replayPlan>['pairs'] = [];
  const rows: TrialPlan['rows'] = [];
  for (const item of cited) {
    const proof = await workspace.requireInScope(item.exchangeId);
    const control = await controlFor(workspace, finding, item, proof);
    const pair = {
      proof: await howToReplay(workspace, roster, proof),
      control: control && (await howToReplay(workspace, roster, control)),
    };
    pairs.push(pair);
    const owner = pair.control?.identity;
    if (finding.author === 'access check' && control && owner !== undefined && pair.proof.identity !== undefined)
      rows.push({ sampleId: control.id, owner, writes: isWrite(control.request) });
  }

  const isTrial = rows.length === pairs.length;
  const senders = pairs.flatMap(({ proof, control }) => [proof.identity ?? [], control?.identity ?? []].flat());
  const asked = await Promise.all([...new Set(senders)].map((name) => probeFor(workspace, roster, name)));
  const probes = asked.flatMap((ask) => ask ?? []);
  const identities = [...new Set([...senders.filter((name) => name !== NOBODY), NOBODY])];
  const tried = isTrial ? rows.flatMap((row, index) => asksOfRow(row, [pairs[index]?.proof.identity ?? NOBODY])) : [];
  const stages: Ask[][] = [[...probes, ...probes.map((ask) => ({ ...ask, identity: NOBODY }))], tried];
  const trial = { id: '', identities, rows: isTrial ? rows : [], probes, expect: [], stages };
  const replays = isTrial ? [] : pairs.flatMap(({ proof, control }) => [proof, ...(control ? [control] : [])]);
  return { binding: { findingId, pairs, trial }, orders: [...stages.flat().map(orderFor), ...replays.map(orderOf)] };
}
