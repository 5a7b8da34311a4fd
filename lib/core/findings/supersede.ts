import { ACTIVE_CHECKS } from '../scan/checks/index.ts';
import type { Finding } from './finding.ts';
import { placeOf } from './merge.ts';

type Place = Pick<Finding['instances'][number], 'method' | 'url'>;

/** Probes of one path segment differ in it, and their special characters are escaped. */
export function isSamePlace(one: Place, other: Place): boolean {
  const [ours, theirs] = [placeOf(one).split('/'), placeOf(other).split('/')];
  const isProbed = (segment: string, index: number): boolean => `${segment}${theirs[index]}`.includes('%');
  return ours.length === theirs.length && ours.every((each, index) => each === theirs[index] || isProbed(each, index));
}

/** Whether an active finding has proved what a passive check hints at in this place. */
export function provesHint({ cause, instances }: Finding, passiveCheck: string, place: Place): boolean {
  const supersedes = ACTIVE_CHECKS.find(({ id }) => id === cause?.check)?.supersedes ?? [];
  return supersedes.includes(passiveCheck) && instances.some((instance) => isSamePlace(instance, place));
}

/** A passive draft without the places that have been proved. It is `undefined` when none of its proofs is left. */
export function withoutProved(hint: Finding, proved: Finding): Finding | undefined {
  const { author, status, cause, instances, evidence } = hint;
  if (author !== 'passive check' || status !== 'draft' || !cause) return hint;
  const { gone = [], kept = [] } = Object.groupBy(instances, (place) =>
    provesHint(proved, cause.check, place) ? 'gone' : 'kept',
  );
  if (gone.length === 0) return hint;
  const left = evidence.filter((cited) => !gone.some(({ exchangeId }) => exchangeId === cited.exchangeId));
  if (kept.length === 0) return undefined;
  return left.length > 0 ? { ...hint, instances: kept, evidence: left } : hint;
}
