import { namesIn, rankOf } from '../identities/persona.ts';
import { NOBODY } from '../identities/stored.ts';
import { snakeCase } from '../secrets/names.ts';
import { type Content, contentOf } from './content.ts';
import type { Fact } from './reading.ts';
import { isFrontPage } from './listing.ts';
import { pointsTo, type Reference, sameAddress, shapeOf } from './reference.ts';
import { answersAlike, refusalIn } from './refusal.ts';
import { declaredAudience, personalKinds, subjectOf } from './sensitivity.ts';
import type { Attempt, Flaw, FlawKind, Judgement, Party, Trial } from './trial.ts';

const HOLDER =
  /(?:^|_)(?:owner|user|customer|account|patient|client|employee|holder|recipient|member)(?:_?(?:id|name))?$/;

/** The owner's content has reached someone else. */
export interface Access {
  leaked: Fact[];
  references: Reference[];
  kind: Content['kind'] | undefined;
}

/** Signs that the content is private, none of which is enough alone. */
interface Signs {
  /** It names the owner, other than by repeating the URL. */
  owned: boolean;
  /** A field such as `owner_id` does. */
  held: boolean;
  /** The app leads the owner to it and not this party, or gives this party others of its kind. */
  withheld: boolean;
  personalData: string[];
  /** It is more than the wording of a template. */
  hasData: boolean;
  audience: ReturnType<typeof declaredAudience>;
}

function identifies({ text, label, place }: Fact, { persona }: Party): boolean {
  const isId = persona.ids.includes(text) && [label, place].some((name) => HOLDER.test(snakeCase(name)));
  return isId || namesIn(text, persona.names);
}

function signsOf({ sample, owner }: Trial, attempt: Attempt, { leaked, references, kind }: Access): Signs {
  const { url } = sample.request;
  const siblings = attempt.party.pages.filter(
    (page) => shapeOf(page.request.url) === shapeOf(url) && !sameAddress(page.request.url, url) && !refusalIn(page),
  );
  const wording = new Set(
    siblings.flatMap(({ response }) => (response ? Array.from(contentOf(response).facts.values(), textOf) : [])),
  );
  const particular = leaked.filter(({ text }) => !wording.has(text));
  const namedInUrl = references.some(({ isName }) => isName);
  const naming = namedInUrl ? [] : particular.filter((fact) => identifies(fact, owner));
  const personalData = [...new Set(particular.flatMap(personalKinds))];
  const notListed = attempt.listing !== undefined && !pointsTo(attempt.listing, url, references.at(-1));
  const echoless = ({ text }: Fact): string => references.reduce((rest, { value }) => rest.replace(value, ''), text);
  const facts = attempt.answer.response ? contentOf(attempt.answer.response).facts.values() : [];
  return {
    owned: naming.length > 0,
    held: naming.some(({ label }) => HOLDER.test(snakeCase(label))),
    withheld: notListed || siblings.length > 0,
    personalData,
    hasData:
      personalData.length + naming.length > 0 ||
      particular.some((fact) => kind !== 'markup' || siblings.length > 0 || /\d/.test(echoless(fact))),
    audience: declaredAudience(facts),
  };
}

const textOf = ({ text }: Fact): string => text;

/** Why this party may have the content by right, if there is a reason to think so. */
function rightTo({ sample, owner, writes }: Trial, attempt: Attempt, access: Access): string | undefined {
  const { party, listing } = attempt;
  const { url } = sample.request;
  if (party.name !== NOBODY) {
    const sameLogin = party.persona.names.some((name) => owner.persona.names.includes(name));
    const toldApart = owner.saved || (owner.named && party.named);
    if (sameLogin) return 'it is the same user as the owner';
    if (!toldApart) return "the request's owner is not saved, and may be this same user";
    const [rank, ownerRank] = [rankOf(party.role), rankOf(owner.role)];
    if (rank === 2 || (rank ?? 0) > (ownerRank ?? 0)) return 'its role is a higher one';
    const hasOtherRole = party.role !== undefined && party.role.toLowerCase() !== owner.role?.toLowerCase();
    if (hasOtherRole && rank === undefined && ownerRank === 0) return 'its role is another, which may be a higher one';
    if (rank === 1 && ownerRank === 1) return 'both are staff';
    const isParty = access.references.length > 0 && access.leaked.some((fact) => identifies(fact, party));
    if (isParty && !subjectOf(sample.request).administrative) return 'the content names this user too';
  }
  // Being shown a thing gives no right to change it.
  if (writes) return undefined;
  const isOwnVisit = party.pages.some(
    (page) => page.request.method === 'GET' && sameAddress(page.request.url, url) && !refusalIn(page),
  );
  const pages = [...party.pages, ...(listing && isFrontPage(listing.request) ? [listing] : [])];
  const isOffered = isOwnVisit || pages.some((page) => pointsTo(page, url, access.references.at(-1)));
  return isOffered ? `the app itself leads ${party.name === NOBODY ? 'visitors' : 'this user'} to it` : undefined;
}

/** What kind of flaw it is, and the grounds. Nothing is a flaw without two signs that agree. */
function flawIn(trial: Trial, { party }: Attempt, access: Access, signs: Signs): [FlawKind, string] | undefined {
  const { owned, held, withheld, personalData, hasData, audience } = signs;
  const { personal, published, administrative } = subjectOf(trial.sample.request);
  const isNobody = party.name === NOBODY;
  const picksById = access.references.some(({ isName }) => !isName);
  const isSensitive = personalData.length >= 2 || personalData.some((kind) => !/mail|phone|postal/.test(kind));
  const holding = personalData.length > 0 ? `, with personal data (${personalData.join(', ')})` : '';
  if (!hasData || audience === 'shared') return undefined;

  const ownerRank = rankOf(trial.owner.role);
  const isBelow = isNobody || (ownerRank ?? 0) > (rankOf(party.role) ?? 0);
  const mayBeBelow = ownerRank === undefined && withheld && party.role !== trial.owner.role;
  if (
    administrative &&
    (isBelow || mayBeBelow) &&
    ownerRank !== 0 &&
    (!isNobody || personalData.length > 0 || withheld)
  )
    return [isNobody ? 'unauthenticated' : 'vertical', `it is an administrator's function${holding}`];
  if (published && audience !== 'private') return undefined;
  if (!isNobody && isBelow && isSensitive && withheld)
    return ['vertical', `only the higher role is led to it${holding}`];

  const isPrivate = audience === 'private' || personal || isSensitive;
  if (isNobody) {
    const isOwners = owned || (withheld && access.references.length > 0 && (personal || audience === 'private'));
    const isExposed = isSensitive || audience === 'private' || (personal && (picksById || personalData.length > 0));
    return isOwners && isExposed ? ['unauthenticated', `it is the owner's private data${holding}`] : undefined;
  }
  if (access.references.length === 0) return undefined;
  const isOwners = owned || withheld || (!picksById && personalData.length > 0);
  const isRecord = picksById && owned && (personalData.length > 0 || ((held || trial.writes) && withheld));
  if (!(isOwners && isPrivate) && !isRecord) return undefined;
  const grounds = owned ? 'the content names the owner' : 'the app leads only the owner to it';
  return [isBelow ? 'vertical' : 'horizontal', grounds + holding];
}

/** Decides whether it is a flaw that a party has received the owner's content. `isOpen` says that nobody has, too. */
export function weighAccess(trial: Trial, attempt: Attempt, access: Access, isOpen: boolean): Judgement {
  const { party, expected } = attempt;
  const isNobody = party.name === NOBODY;
  const got = trial.writes ? "it got the owner's answer to this write" : "it got the owner's content";
  const isTelling = (fact: Fact): boolean => personalKinds(fact).length > 0 || identifies(fact, trial.owner);
  const { telling = [], rest = [] } = Object.groupBy(access.leaked, (fact) => (isTelling(fact) ? 'telling' : 'rest'));
  const allowed = (reason: string): Judgement => ({ verdict: 'allowed', reason, leaked: [...telling, ...rest] });
  const harmless = (why: string): Judgement => allowed(`${got}, which is no flaw: ${why}`);
  const flawed = (kind: FlawKind, grounds: string, confidence: Flaw['confidence']): Judgement => ({
    ...allowed(`${got}, which is a flaw (${kind}): ${grounds}`),
    flaw: { kind, confidence },
  });
  if (expected === 'allowed') return harmless('that is expected');
  if (isOpen && !isNobody && expected === undefined) return allowed(`${got}, as anyone does without signing in`);

  const signs = signsOf(trial, attempt, access);
  const found = flawIn(trial, attempt, access, signs);
  if (expected === 'denied') return flawed(found?.[0] ?? 'unexpected', 'it was expected to be denied', 'certain');
  const isBare = trial.writes && !signs.owned && access.leaked.length < 3;
  if (isBare && trial.baseline && answersAlike(attempt.answer, trial.baseline))
    return { verdict: 'inconclusive', reason: `${got}, which does not show whose data was changed, if any` };
  const right = rightTo(trial, attempt, access);
  if (right !== undefined) return harmless(right);
  if (found) return flawed(...found, signs.owned && signs.withheld ? 'firm' : 'tentative');
  return harmless(isNobody ? 'it looks public' : 'it looks shared among signed-in users');
}
