import type { Exchange } from '../exchange.ts';
import { isAboutSelf, namesIn } from '../identities/persona.ts';
import { isSignInUrl } from '../identities/turns.ts';
import { looksStateChanging } from '../request/routine.ts';
import { contentOf } from './content.ts';
import { isFrontPage } from './listing.ts';
import { referencesIn } from './reference.ts';
import { answersAlike, refusalIn } from './refusal.ts';
import { subjectOf } from './sensitivity.ts';
import type { Health } from './trial.ts';

function namesUser({ response }: Exchange, names: readonly string[]): boolean {
  return (
    response !== undefined &&
    contentOf(response)
      .facts.values()
      .some(({ text }) => namesIn(text, names))
  );
}

/** The read most likely to answer differently once a user is signed out. Another user's must be open to them too. */
export function chooseProbe(
  pages: readonly Exchange[],
  names: readonly string[],
  areOwn: boolean,
): Exchange | undefined {
  const score = (page: Exchange): number => {
    const { request } = page;
    const { personal, published, administrative } = subjectOf(request);
    const signs = [isAboutSelf(request.url), personal, namesUser(page, names)];
    return signs.filter(Boolean).length - Number(published || administrative) - referencesIn(request, names).length;
  };
  return pages
    .filter(({ request: { method, url } }) => method === 'GET' && !looksStateChanging(url))
    .filter((page) => !refusalIn(page) && (isAboutSelf(page.request.url) || !isSignInUrl(page.request.url)))
    .filter(({ request }) => areOwn || (isFrontPage(request) && referencesIn(request, names).length === 0))
    .map((page) => ({ page, points: score(page) }))
    .toSorted((a, b) => b.points - a.points)[0]?.page;
}

/** From a probe as it was recorded, as the user sends it now, and as nobody does. */
export function healthOf(recorded: Exchange, own: Exchange, anonymous: Exchange, names: readonly string[]): Health {
  const [refusal, anonymousRefusal] = [refusalIn(own), refusalIn(anonymous)];
  if (refusal?.kind === 'failure' || anonymousRefusal?.kind === 'failure') return 'unknown';
  if (refusal?.kind === 'sign-in') return 'signed out';
  if (refusal) return answersAlike(own, anonymous) ? 'signed out' : 'unknown';
  if (anonymousRefusal) return 'signed in';
  if (!namesUser(anonymous, names) && namesUser(recorded, names))
    return namesUser(own, names) ? 'signed in' : 'signed out';
  // A page that anyone may read can differ by chance, so only a return to what was recorded counts.
  if (answersAlike(recorded, anonymous)) return 'unknown';
  if (answersAlike(own, recorded)) return 'signed in';
  return 'unknown';
}
