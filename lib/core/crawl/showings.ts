import { likenessOf } from './folding.ts';
import type { Visit } from './visit.ts';

const PATIENCE = { page: 2, error: 1 };

/** Running a page costs far more than fetching it, so like pages are run only while that brings something new. */
export class Showings {
  readonly #dull = new Map<string, number>();
  readonly #met = new Set<string>();

  isWorthIt(url: string, visit: Visit): boolean {
    // Only the running page shows whether an address in a script belongs to a control that deletes.
    if (visit.leads.some(({ via }) => via.startsWith('script'))) return true;
    return (this.#dull.get(kindOf(url, visit)) ?? 0) < (visit.status >= 400 ? PATIENCE.error : PATIENCE.page);
  }

  record(url: string, visit: Visit): void {
    const before = this.#met.size;
    for (const lead of visit.leads) for (const trait of likenessOf(lead.url).traits) this.#met.add(trait);
    for (const { shape } of [...visit.samples.slice(1), ...visit.unsent]) this.#met.add(shape);
    const kind = kindOf(url, visit);
    if (this.#met.size === before) this.#dull.set(kind, (this.#dull.get(kind) ?? 0) + 1);
  }
}

/** A site's error page is the same everywhere. */
function kindOf(url: string, { status, structure }: Visit): string {
  return status >= 400 ? structure : `${likenessOf(url).place} ${structure}`;
}
