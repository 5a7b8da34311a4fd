import { bodyText } from '../body-text.ts';
import { mark } from '../checks/check.ts';
import type { HttpRequest } from '../exchange.ts';
import type { Evidence, Highlight, Observation } from '../findings/finding.ts';
import type { Answer } from './answer.ts';
import type { Flaw } from './probe.ts';
import { describePoint } from './target.ts';

/** The stretch of `after` that stands in place of part of `before`. */
function changeIn(before: string, after: string): string {
  let [start, end] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  return after.slice(start, after.length - end);
}

function probeIn({ exchange: { request } }: Answer, sample: HttpRequest, flaw: Flaw): Highlight[] {
  const { point } = flaw;
  if (!point || request.method !== sample.method) return [];
  if (point.role !== 'ambient') {
    const inBody = mark('request.body', changeIn(bodyText(sample) ?? '', bodyText(request) ?? ''));
    return [...mark('url', changeIn(sample.url, request.url)), ...inBody];
  }
  return mark('request.headers', point.kind === 'cookie' ? `${point.name}=` : `${point.name}:`);
}

export function evidenceOf(flaw: Flaw, sample: HttpRequest): Evidence[] {
  const { proof, control, planted, highlights, target } = flaw;
  const cite = (role: Evidence['role'], exchangeId: number, note: string, marks: Highlight[] = []): Evidence => ({
    role,
    exchangeId,
    note,
    highlights: marks,
  });
  const all = [
    ...(planted ? [cite('proof', planted.exchange.id, 'Sends the value.', probeIn(planted, sample, flaw))] : []),
    cite('proof', proof.exchange.id, flaw.seen, [...(planted ? [] : probeIn(proof, sample, flaw)), ...highlights]),
    ...(proof.landing ? [cite('proof', proof.landing.exchange.id, 'The page that it leads to.', highlights)] : []),
    cite('control', control.exchange.id, 'The control.', planted ? [] : probeIn(control, sample, flaw)),
  ];
  // A retest starts from the sample, so the finding keeps it from being pruned.
  const cited = [...all, cite('control', target.id, 'The request as the application makes it.')];
  return cited.filter(({ exchangeId }, index) => cited.findIndex((other) => other.exchangeId === exchangeId) === index);
}

/** What tells a flaw from others of its check in the same request. */
export function spotOf({ kind, point, place }: Flaw): string {
  return kind ?? point?.id ?? place ?? '';
}

/** Its texts name the route and the point, both from the masked view, and quote no value. */
export function observationOf(flaw: Flaw, sample: HttpRequest): Observation {
  const { check, target, point, kind, seen, severity = check.severity, confidence = 'certain' } = flaw;
  const place = point ? describePoint(point) : flaw.place;
  const evidence = evidenceOf(flaw, sample);
  const sent = evidence.filter(({ role }) => role === 'proof').map(({ exchangeId }) => `#${exchangeId}`);
  const first = flaw.place
    ? `Open the page of ${sent[0]} in a browser, with the value in ${flaw.place}.`
    : `Send ${sent.join(', then ')}.`;
  return {
    title: (kind ? `${check.title}: ${kind}` : `${check.title} in ${place} of ${target.route}`).slice(0, 300),
    severity,
    confidence,
    cwe: check.cwe,
    description: `${check.description}\n\n${seen} A second try, with other markers, gave the same result.`,
    steps: [first, seen, ...(flaw.place ? [] : [`Compare it with the control, #${flaw.control.exchange.id}.`])],
    remedy: check.remedy,
    cause: {
      check: check.id,
      key: kind ?? `${target.route} ${spotOf(flaw)}`,
      probed: { sampleId: target.id, spot: spotOf(flaw), fragment: flaw.place && target.fragments[0] },
    },
    evidence,
  };
}
