import type { ExchangeSummary } from '../core/exchange.ts';
import type { Evidence } from '../core/findings/finding.ts';
import type { IdentityRow } from '../core/identities/identities-api.ts';
import type { MatrixCell } from '../core/identities/stored.ts';
import { READ_METHODS } from '../core/request/routine.ts';
import { openExchange, openMatrix } from './navigation.ts';
import { announce } from './toast.ts';
import { type Loaded, useLoad } from './use-load.ts';
import { runTool, taskIn } from './use-tool.ts';
import type { Tone } from './words.ts';
import { state, worker } from './worker.ts';

export function useIdentities(): Loaded<IdentityRow[]> {
  return useLoad(() => worker.listIdentities(), [state.identitiesRevision]);
}

export function identityState({ checked, expiresAt = Infinity }: IdentityRow): { word: string; tone: Tone } {
  if (expiresAt <= Date.now() && !(checked?.signedIn && checked.at > expiresAt))
    return { word: 'Expired', tone: 'bad' };
  if (checked === undefined) return { word: 'Not checked', tone: 'quiet' };
  return checked.signedIn ? { word: 'Signed in', tone: 'good' } : { word: 'Signed out', tone: 'bad' };
}

export function cellVerdict({ verdict, flaw }: MatrixCell): { word: string; tone: Tone } {
  if (flaw) return { word: 'Flaw', tone: 'bad' };
  if (verdict === 'inconclusive') return { word: 'Inconclusive', tone: 'warn' };
  return verdict === 'allowed' ? { word: 'Allowed', tone: 'accent' } : { word: 'Denied', tone: 'quiet' };
}

export function mayWrite({ method }: ExchangeSummary): boolean {
  return !READ_METHODS.has(method);
}

export async function writesIn(evidence: readonly Evidence[]): Promise<ExchangeSummary[]> {
  return (await worker.summarize(evidence.map(({ exchangeId }) => exchangeId))).filter(mayWrite);
}

/** A verdict shows among the finding's own facts, so only a task needs showing. */
export async function retestFinding(id: number): Promise<string> {
  const result = await runTool('retest_finding', { id: `F${id}` });
  return taskIn(result) === undefined ? '' : result;
}

export async function replayAs(id: number, identity: string): Promise<void> {
  const result = await runTool('replay_request', { id, identity });
  const task = taskIn(result);
  if (task !== undefined) return announce(`The answer is slow, so this goes on under Tasks as ${task}.`);
  openExchange(Number(/#(\d+)/.exec(result)?.[1]));
}

/** The Access view shows a matrix as soon as it is stored, which for a task is after the call has answered. */
export async function showingMatrix(call: () => Promise<string>): Promise<void> {
  const since = Date.now();
  openMatrix({ since, taskId: taskIn(await call()) });
}
