import { type Finding, MOST_INSTANCES, type Observation, severity } from './finding.ts';

/** A check's finding keeps the evidence of its first few places, which is enough to show and to retest it. */
const PLACES_WITH_EVIDENCE = 3;

type Instance = Finding['instances'][number];

const rank = (level: Finding['severity']): number => severity.options.indexOf(level);

export function worstFirst(a: Finding, b: Finding): number {
  return rank(a.severity) - rank(b.severity) || a.id - b.id;
}

/** Queries tell requests apart, but not places. */
export function placeOf({ method, url }: Omit<Instance, 'exchangeId'>): string {
  return `${method} ${url.split('?', 1)[0]}`;
}

/** The finding with one more sighting of its cause, or the same object if that adds nothing. */
export function withSighting(finding: Finding, instance: Instance, observation: Observation): Finding {
  const { status, instances, moreInstances, evidence } = finding;
  if (status === 'false positive' || moreInstances) return finding;
  const place = placeOf(instance);
  if (instances.some((known) => placeOf(known) === place)) return finding;
  if (instances.length >= MOST_INSTANCES) return { ...finding, moreInstances: true };

  // What the tester has confirmed keeps its wording and its evidence.
  const isOpen = status === 'draft' && evidence.length + observation.evidence.length <= 50;
  const isWorse = isOpen && rank(observation.severity) < rank(finding.severity);
  const { evidence: fresh, ...text } = observation;
  if (isWorse) return { ...finding, ...text, instances: [instance, ...instances], evidence: [...fresh, ...evidence] };
  const more = isOpen && instances.length < PLACES_WITH_EVIDENCE ? fresh : [];
  return { ...finding, instances: [...instances, instance], evidence: [...evidence, ...more] };
}

export function citedExchanges({ evidence, retests }: Finding): number[] {
  return [...evidence, ...retests.flatMap((retest) => retest.evidence)].map(({ exchangeId }) => exchangeId);
}
