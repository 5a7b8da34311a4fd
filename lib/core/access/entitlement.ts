import type { Exchange } from '../exchange.ts';
import { rankOf } from '../identities/persona.ts';
import { opaqueHeaderIn } from '../identities/places.ts';
import { NOBODY } from '../identities/stored.ts';
import { isFrontPage } from './listing.ts';
import type { Fact } from './reading.ts';
import { pointsTo, projectOf, sameAddress } from './reference.ts';
import { answersAlike, refusalIn } from './refusal.ts';
import { isBrowsed } from './samples.ts';
import { personalKinds, subjectOf } from './sensitivity.ts';
import { type Access, identifies, type Signs, signsOf } from './signs.ts';
import type { Attempt, Flaw, FlawKind, Judgement, Trial } from './trial.ts';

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
    (page) =>
      isBrowsed(page) && page.request.method === 'GET' && sameAddress(page.request.url, url) && !refusalIn(page),
  );
  const pages = [...party.pages, ...(listing && isFrontPage(listing.request) ? [listing] : [])];
  const project = projectOf(url, access.references);
  const leadsThere = (page: Exchange): boolean =>
    pointsTo(page, url, access.references.at(-1)) || (project !== undefined && pointsTo(page, project, undefined));
  const isOffered = isOwnVisit || pages.some(leadsThere);
  return isOffered ? `the app itself leads ${party.name === NOBODY ? 'visitors' : 'this user'} to it` : undefined;
}

/** Whether an administrator's function has reached someone who is not one. */
function breachesAdminArea({ owner }: Trial, { party }: Attempt, { leaked }: Access, signs: Signs): boolean {
  const [rank, ownerRank] = [rankOf(party.role), rankOf(owner.role)];
  if (ownerRank === 0 || !(signs.hasData || leaked.length >= 3)) return false;
  if (party.name === NOBODY) return signs.personalData.length > 0 || (signs.withheld && signs.hasData);
  if (ownerRank !== undefined) return ownerRank > (rank ?? 0);
  return rank === 0 || (signs.withheld && (party.role === undefined || party.role !== owner.role));
}

/** What kind of flaw it is, and the grounds. Nothing is a flaw without two signs that agree. */
function flawIn(trial: Trial, attempt: Attempt, access: Access, signs: Signs): [FlawKind, string] | undefined {
  const { owned, held, withheld, personalData, hasData, audience } = signs;
  const { request } = trial.sample;
  const { personal, filed, published, administrative } = subjectOf(request);
  const isNobody = attempt.party.name === NOBODY;
  const holding = personalData.length > 0 ? `, with personal data (${personalData.join(', ')})` : '';
  if (administrative && breachesAdminArea(trial, attempt, access, signs))
    return [isNobody ? 'unauthenticated' : 'vertical', `it is an administrator's function${holding}`];
  if (!hasData || audience === 'shared' || (published && audience !== 'private')) return undefined;

  const isIntimate = personalData.some((kind) => /government|pay or|health|birth/.test(kind));
  // People do put their contact details on pages that anyone is meant to read.
  const isContactCard = access.kind === 'markup' && isNobody;
  const isSensitive =
    (personalData.length >= 2 && !isContactCard) || personalData.some((kind) => !/mail|phone|postal/.test(kind));
  // What a user keeps under their own name is shared or not by their choice, whatever they have called it.
  const isProject = projectOf(request.url, access.references) !== undefined;
  if (isProject && audience !== 'private' && !(personal && isSensitive)) return undefined;

  const picksById = access.references.some(({ isName }) => !isName);
  if (isNobody) {
    const isListed = withheld && access.references.length > 0 && (personal || audience === 'private');
    const isExposed = isSensitive || audience === 'private' || (personal && (picksById || personalData.length > 0));
    const isFlaw = ((owned || isListed) && isExposed) || (personal && isIntimate);
    return isFlaw ? ['unauthenticated', `the data is private${holding}`] : undefined;
  }
  const isBelow = (rankOf(trial.owner.role) ?? 0) > (rankOf(attempt.party.role) ?? 0);
  if (isBelow && isSensitive && (withheld || isIntimate)) return ['vertical', `it is a higher role's${holding}`];
  if (access.references.length === 0) return undefined;

  const isPrivate = audience === 'private' || personal || isSensitive;
  const isOwners = owned || withheld || (!picksById && personalData.length > 0);
  const isRecord = personalData.length > 0 || (held && (filed || withheld)) || (withheld && (filed || trial.writes));
  if (!(isOwners && isPrivate) && !(picksById && owned && isRecord)) return undefined;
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
  const harmless = (why: string): Judgement => allowed(`${got}, but ${why}`);
  const flawed = (kind: FlawKind, grounds: string, confidence: Flaw['confidence']): Judgement => ({
    ...allowed(`FLAW (${kind}): ${got}, and ${grounds}`),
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
  const leftover = isNobody && found && opaqueHeaderIn(attempt.answer.request);
  if (leftover)
    return { verdict: 'inconclusive', reason: `${got}, but still sent ${leftover}, which may be a credential` };
  if (found) return flawed(...found, signs.owned && signs.withheld ? 'firm' : 'tentative');
  if (signs.personalData.length >= 2)
    return harmless(`nothing shows that its personal data (${signs.personalData.join(', ')}) is private: read it`);
  return harmless(isNobody ? 'it looks public' : 'it may be meant for all who are signed in');
}
