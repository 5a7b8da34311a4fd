import type { Grant } from '../../core/approval.ts';
import type { State } from '../state.ts';

type Subject = Omit<Grant, 'remaining'>;

const keyOf = ({ sessionId, tool, host }: Subject): string => JSON.stringify([sessionId, tool, host]);

/** Session grants. They are kept in memory only, so that after a restart the tester is asked again. */
export class Grants {
  readonly #state: State;
  readonly #grants = new Map<string, Grant>();

  constructor(state: State) {
    this.#state = state;
  }

  /** Takes all of `requests` from the grant, or none. */
  spend(subject: Subject, requests: number): boolean {
    const remaining = (this.#grants.get(keyOf(subject))?.remaining ?? 0) - requests;
    if (remaining >= 0) this.set({ ...subject, remaining });
    return remaining >= 0;
  }

  set(grant: Grant): void {
    if (grant.remaining > 0) this.#grants.set(keyOf(grant), grant);
    else this.#grants.delete(keyOf(grant));
    this.#state.set({ grants: [...this.#grants.values()] });
  }

  clear(): void {
    this.#grants.clear();
    this.#state.set({ grants: [] });
  }
}
