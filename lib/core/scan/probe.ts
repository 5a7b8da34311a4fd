import { z } from 'zod';
import type { Confidence, Highlight, Severity } from '../findings/finding.ts';
import type { RequestEdits } from '../request/order.ts';
import type { Answer } from './answer.ts';
import type { Markers } from './markers.ts';
import type { ActiveCheckId } from './stored.ts';
import type { Point, Target } from './target.ts';

/** What an active check is, in words that can go into a report. */
export interface CheckText {
  id: ActiveCheckId;
  title: string;
  severity: Severity;
  cwe: number;
  /** What it sends, and what that can do to the target. */
  impact: string;
  description: string;
  remedy: string;
  /** Passive checks that hint at the same flaw. */
  supersedes?: readonly string[];
}

/** A result that has been repeated. */
export interface Proof {
  proof: Answer;
  control: Answer;
  /** The request that stored what `proof` shows. */
  planted?: Answer;
  /** What was seen, as a sentence that quotes nothing from the traffic. */
  seen: string;
  highlights: Highlight[];
  severity?: Severity;
  confidence?: Confidence;
}

export interface Flaw extends Proof {
  check: CheckText;
  target: Target;
  point?: Point;
  /** Names the place of a flaw that is in no point, such as `the fragment`. */
  place?: string;
  /** For a flaw that is one for the whole host, what tells it from others of its check. */
  kind?: string;
}

export interface Visit {
  /** It is rendered from memory, so nothing is sent again. */
  page: Answer;
  /** Where it seems to be, if not where it came from. */
  url?: string;
  /** Posted to the page as by another site. */
  message?: string | Record<string, string>;
  /** The marker's number. */
  number: number;
  /** What its scripts read is asked for again, and not taken from memory. */
  fresh?: boolean;
}

export const sighting = z.object({
  script: z.enum(['ran', 'held by CSP', 'none']),
  /** Made-up hosts that the page tried to go to. */
  leftFor: z.array(z.string()),
});
export type Sighting = z.infer<typeof sighting>;

/** All that a check can do. What it sends goes as the target's user. */
export interface Probe {
  markers: Markers;
  recorded(id: number): Promise<Answer>;
  /** With `forged`, whatever the answer does to the session is ignored. */
  send(target: Target, edits: RequestEdits, options?: { forged?: boolean }): Promise<Answer>;
  visit(target: Target, visit: Visit): Promise<Sighting>;
  /** The text of a script that the history holds. */
  script(url: string): Promise<string | undefined>;
  /** Throws if the target's user is signed out. */
  requireSession(target: Target): Promise<void>;
  /** Makes the visitor who sends a sign-in a stranger again. */
  forget(target: Target): void;
  /** Absent while the listener is off. */
  callbacks?: { create(): Promise<string>; wasCalled(url: string): Promise<boolean> };
  report(flaw: Flaw): Promise<void>;
}

/** Ends a step, with the reason as the digest gives it. */
export class Skipped extends Error {}
