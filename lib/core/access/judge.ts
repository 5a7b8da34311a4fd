import { type Exchange, headerValue } from '../exchange.ts';
import { namesIn } from '../identities/persona.ts';
import { carriesCsrfToken } from '../identities/places.ts';
import { NOBODY } from '../identities/stored.ts';
import { type Content, contentOf, dataOf, likeness } from './content.ts';
import { weighAccess } from './entitlement.ts';
import type { Fact } from './reading.ts';
import { type Reference, referencesIn } from './reference.ts';
import { answersAlike, type Refusal, refusalIn } from './refusal.ts';
import { subjectOf } from './sensitivity.ts';
import type { Access } from './signs.ts';
import { substanceOf } from './substance.ts';
import type { Attempt, Judgement, Trial } from './trial.ts';

/** The share of the owner's data that makes an answer the same one. */
const SAME = 0.85;

const inconclusive = (reason: string): Judgement => ({ verdict: 'inconclusive', reason });
const denied = (reason: string): Judgement => ({ verdict: 'denied', reason });

interface Standard {
  answer: Exchange;
  substance: Map<string, Fact>;
  references: Reference[];
}

/** A form that has done its work answers with a redirect. */
function succeeded(exchange: Exchange, writes: boolean): boolean {
  const refusal = refusalIn(exchange);
  return !refusal || (writes && refusal.kind === 'redirect');
}

/** The owner's answer that others are held against, or why there is none. */
function standardOf({ sample, baseline, owner, writes, attempts }: Trial): Standard | string {
  if (!baseline) return "the owner's request was not sent, so there is no baseline";
  const anonymous = attempts.find(({ party }) => party.name === NOBODY)?.answer;
  const refusal = refusalIn(baseline);
  // A write may not work twice, as when another has just deleted the thing.
  const answer = writes && refusal?.kind === 'denial' && owner.health !== 'signed out' ? sample : baseline;
  if (!succeeded(answer, writes)) {
    const expired = refusal?.kind === 'sign-in' || owner.health === 'signed out';
    return `the owner got ${refusal?.words}${expired ? ', so its session has ended: sign in and save it again' : ', so there is no baseline'}`;
  }
  const changed =
    sample.response && answer.response && likeness(contentOf(sample.response), contentOf(answer.response));
  if (owner.health === 'signed out' && !((changed ?? 0) >= SAME && anonymous && answersAlike(answer, anonymous)))
    return "the owner's session has ended: sign in and save it again";
  const answers = attempts.map((attempt) => attempt.answer);
  const substance = substanceOf(answer, sample, owner.pages, answers);
  return { answer, substance, references: referencesIn(sample.request, owner.persona.names) };
}

function judgeRefusal({ party, answer }: Attempt, refusal: Refusal, standard: Standard, writes: boolean): Judgement {
  const got = `it got ${refusal.words}`;
  if (refusal.kind === 'failure') return inconclusive(`${got}, which says nothing of access`);
  if (party.name === NOBODY) return denied(got);
  if (writes && carriesCsrfToken(standard.answer.request) && !carriesCsrfToken(answer.request))
    return inconclusive(`${got}, but it has no CSRF token: open a form as this user, and save it again`);
  if (party.health === 'unknown' && refusal.kind === 'sign-in')
    return inconclusive(`${got}, so its session may have ended`);
  return denied(got);
}

/** With no data in the answer to a write, only its outward form can be compared. */
function judgeBareWrite(attempt: Attempt, standard: Standard): Judgement | undefined {
  const [theirs, owners] = [attempt.answer, standard.answer];
  const target = ({ response }: Exchange): string | undefined => response && headerValue(response.headers, 'location');
  if (!answersAlike(theirs, owners) || target(theirs) !== target(owners)) return undefined;
  return inconclusive('it got the same answer as the owner, which does not show whose data was changed, if any');
}

/** A page that greets its reader and links to their things, with a label or two in common. */
function isOwnLanding({ owner }: Trial, { answer }: Attempt, standard: Standard, leaked: readonly Fact[]): boolean {
  if (!answer.response || !standard.answer.response) return false;
  const [theirs, owners] = [contentOf(answer.response), contentOf(standard.answer.response)];
  const namesOwner = ({ facts }: Content): boolean =>
    facts.values().some(({ text }) => namesIn(text, owner.persona.names));
  const areLabels = leaked.length < 3 && leaked.every(({ text }) => /^[\p{L} ]{1,30}$/u.test(text));
  return (
    areLabels && namesOwner(owners) && !namesOwner(theirs) && owners.links.some((link) => !theirs.links.includes(link))
  );
}

function compare(trial: Trial, attempt: Attempt, standard: Standard): Judgement | Access {
  const { party, answer } = attempt;
  const { substance, references } = standard;
  const refusal = refusalIn(answer);
  const content = answer.response && contentOf(answer.response);
  const { shared = [], missing = [] } = Object.groupBy(substance, ([key]) =>
    content?.facts.has(key) ? 'shared' : 'missing',
  );
  const leaked = shared.map(([, fact]) => fact);
  const share = shared.length / Math.max(1, substance.size);
  const namesOwner = ({ text }: Fact): boolean => namesIn(text, trial.owner.persona.names);
  const access = { leaked, references, kind: content?.kind };

  if (refusal && !(share >= SAME && shared.length >= 3 && refusal.kind !== 'failure'))
    return (
      (trial.writes && judgeBareWrite(attempt, standard)) || judgeRefusal(attempt, refusal, standard, trial.writes)
    );
  if (substance.size === 0 || !content) {
    const bare = trial.writes ? judgeBareWrite(attempt, standard) : undefined;
    return bare ?? inconclusive("the owner's answer holds no data to look for, as with an empty list");
  }

  const places = new Set(missing.map(([, { place }]) => place));
  const owners = standard.answer.response && contentOf(standard.answer.response).facts;
  const instead = (content.kind === 'json' ? [...content.facts] : dataOf(content)).filter(
    ([key, { place }]) => places.has(place) && !owners?.has(key),
  );
  const picksObject = references.length > 0 || subjectOf(trial.sample.request).administrative;
  const keepsOwner = leaked.some(namesOwner);
  const swapsOwner = !keepsOwner && missing.some(([, fact]) => namesOwner(fact));
  if (!picksObject && attempt.expected !== 'denied' && isOwnLanding(trial, attempt, standard, leaked))
    return denied("it got its own page, not the owner's");
  if (missing.length === 0 || (share >= SAME && !swapsOwner && (picksObject || instead.length === 0))) return access;
  if (picksObject && keepsOwner && share >= 0.5) return access;

  const recorded = !refusalIn(trial.sample) && trial.sample.response && contentOf(trial.sample.response).facts;
  if (recorded && !trial.writes && !swapsOwner && instead.length > 0 && missing.every(([key]) => !recorded.has(key)))
    return inconclusive("it differs only where the owner's own answers differ from each other");

  const own = party.name === NOBODY ? 'other content' : 'its own data';
  if (instead.length > 0 && !keepsOwner && (!picksObject || swapsOwner || share < 0.5))
    return denied(`it got ${own}, not the owner's`);
  if (share < 0.5 && !keepsOwner) return denied("its answer lacks the owner's data");
  return inconclusive(`it got ${shared.length} of the owner's ${substance.size} pieces of data: compare the two`);
}

/** A verdict for the owner and for each attempt, by name. */
export function judge(trial: Trial): Map<string, Judgement> {
  const standard = standardOf(trial);
  const { owner, attempts } = trial;
  if (typeof standard === 'string')
    return new Map([owner, ...attempts.map(({ party }) => party)].map(({ name }) => [name, inconclusive(standard)]));

  const results = attempts.map((attempt) => ({ attempt, result: compare(trial, attempt, standard) }));
  const isOpen = results.some(({ attempt, result }) => attempt.party.name === NOBODY && 'references' in result);
  const verdicts = results.map(({ attempt, result }): [string, Judgement] => {
    const { name, health } = attempt.party;
    if (health === 'signed out') return [name, inconclusive('its session has ended: sign in and save it again')];
    return [name, 'references' in result ? weighAccess(trial, attempt, result, isOpen) : result];
  });
  return new Map([...verdicts, [owner.name, { verdict: 'allowed', reason: 'it is the owner, and the baseline' }]]);
}
