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

/** Whether one of a user's pages points them to the very thing that a request picks. */
export function isLedTo(request: HttpRequest, pages: readonly Exchange[]): boolean {
  const reference = referencesIn(request, []).at(-1);
  return pages.some((page) => pointsTo(page, request.url, reference));
}

/** What a tool sent may be an attack. It counts as a user's own if it picks no object, or the app led them to it. */
export function rightfulPages(browsed: readonly Exchange[], sent: readonly Exchange[]): Exchange[] {
  const reads = sent.filter(({ request }) => request.method === 'GET');
  const { front = [], deeper = [] } = Object.groupBy(reads, ({ request }) =>
    isFrontPage(request) ? 'front' : 'deeper',
  );
  const sure = [...browsed, ...front];
  return [...sure, ...deeper.filter(({ request }) => isLedTo(request, sure))];
}
