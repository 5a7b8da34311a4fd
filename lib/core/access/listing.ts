import type { Exchange, HttpRequest } from '../exchange.ts';
import { looksStateChanging } from '../request/routine.ts';
import { pointsTo, referencesIn } from './reference.ts';
import { subjectOf } from './sensitivity.ts';
import type { Party } from './trial.ts';

/** A page that any user asks for in the same words. Another kind may be open to a user by a flaw of its own. */
export function isFrontPage(request: HttpRequest): boolean {
  return referencesIn(request, []).length === 0 && !subjectOf(request).administrative;
}

/** The page that led the owner to a request. Of several, the one most likely to lead others there as well. */
export function chooseListing({ request }: Exchange, { pages, persona }: Party): Exchange | undefined {
  const reference = referencesIn(request, persona.names).at(-1);
  const openness = (page: Exchange): number => {
    const { published, personal } = subjectOf(page.request);
    return 3 * Number(isFrontPage(page.request)) + Number(published) - Number(personal);
  };
  return pages
    .filter((page) => page.request.method === 'GET' && !looksStateChanging(page.request.url))
    .filter((page) => pointsTo(page, request.url, reference))
    .toSorted((a, b) => openness(b) - openness(a))[0];
}
