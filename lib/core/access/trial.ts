import type { Exchange } from '../exchange.ts';
import type { MatrixCell, Persona } from '../identities/stored.ts';
import type { Fact } from './reading.ts';

export type Health = 'signed in' | 'signed out' | 'unknown';

/** Someone who asks: an identity, an unsaved session, or nobody. */
export interface Party {
  name: string;
  role?: string;
  persona: Persona;
  /** A saved identity is another person than any other saved one, unless they signed in under one name. */
  saved: boolean;
  /** The app has said who it is, so it can be told from a user who is not saved. */
  named: boolean;
  health: Health;
  /** What their own browsing fetched, and the front pages that a tool fetched with their credentials. */
  pages: readonly Exchange[];
}

export interface Attempt {
  party: Party;
  answer: Exchange;
  /** The page that led the owner to the request, fetched as this party. */
  listing?: Exchange;
  expected?: 'allowed' | 'denied';
}

/** One request, as its owner made it and as others have now made it. */
export interface Trial {
  sample: Exchange;
  writes: boolean;
  owner: Party;
  baseline: Exchange | undefined;
  /** Nobody's among them. */
  attempts: readonly Attempt[];
}

export type FlawKind = 'horizontal' | 'vertical' | 'unauthenticated' | 'unexpected';

export interface Flaw {
  kind: FlawKind;
  confidence: 'certain' | 'firm' | 'tentative';
}

export interface Judgement extends Pick<MatrixCell, 'verdict' | 'reason'> {
  flaw?: Flaw;
  /** The owner's data that came across, the most telling first. */
  leaked?: Fact[];
}
