import { refusalIn } from '../../core/access/refusal.ts';
import type { Health } from '../../core/access/trial.ts';
import type { Haul } from '../../core/crawl/haul.ts';
import { NotNow } from '../../core/errors.ts';
import type { Exchange } from '../../core/exchange.ts';
import { isSignInUrl } from '../../core/identities/turns.ts';
import type { Use } from '../dispatch/use.ts';
import { identityCapabilities, identityPlanning } from '../identities/capabilities.ts';

/** With no read to test the session by, this many demands to sign in, one after another, are taken for its end. */
const WALLS_IN_A_ROW = 3;

/** Notices when the identity of a crawl is no longer signed in. */
export class SignInWatch {
  readonly #use: Use;
  readonly #identity: string;
  #walls = 0;
  #hasSeenPage = false;
  /** Some pages offer a sign-in to everyone, so that is looked into only when it is a change. */
  #looksSignedIn = true;

  constructor(use: Use, identity: string) {
    this.#use = use;
    this.#identity = identity;
  }

  /** Throws `NotNow` if the visit that got these answers was made signed out. */
  async check(answers: readonly Exchange[], { signIn, signOut }: Haul['offers']): Promise<void> {
    const isWall = answers.some((one) => !isSignInUrl(one.request.url) && refusalIn(one)?.kind === 'sign-in');
    const hasTurned = this.#looksSignedIn && signIn && !signOut;
    if (signIn || signOut) this.#looksSignedIn = signOut;
    this.#walls = isWall ? this.#walls + 1 : 0;
    const isFirst = !this.#hasSeenPage;
    this.#hasSeenPage = true;
    if (!isWall && !hasTurned) return;

    const health = await this.#health();
    if (health === 'signed in') this.#walls = 0;
    if (health === 'signed out' || (health === 'unknown' && isWall && (isFirst || this.#walls >= WALLS_IN_A_ROW))) {
      const name = this.#identity;
      throw new NotNow(`${name} is no longer signed in. Sign in as ${name}, save that identity again, and resume.`);
    }
  }

  async #health(): Promise<Health> {
    const { desk, warrant } = this.#use;
    const { accessPlanner } = identityPlanning(desk, warrant.signal);
    // It fails when no read of this user's is recorded.
    const binding = await accessPlanner.probe(this.#identity, undefined).catch(() => undefined);
    if (!binding) return 'unknown';
    return (
      await identityCapabilities(desk, { ...warrant, binding }, undefined)
        .access()
        .probe()
    ).health;
  }
}
