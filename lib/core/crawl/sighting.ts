import type { Risk } from './labels.ts';

/** An address as a page, a header or a script gives it. It may be relative. */
export interface Sighting {
  address: string;
  /** Where it stood: `a href`, `script`, `header`. */
  via: string;
  /** Nothing says that it is meant to be requested, or how. */
  isGuess?: boolean;
  /** It belongs to a client-side router, and may need a `#` in front. */
  isRoute?: boolean;
  method?: string;
  /** By the look of the link or the control that holds it. */
  risk?: Risk;
}

/** A script inside a page, with the risk of the control whose handler it is. */
export interface InlineScript {
  source: string;
  risk?: Risk;
}

export interface Sightings {
  found: Sighting[];
  scripts: InlineScript[];
  /** Documents inside this one: a frame's `srcdoc`, a `data:` address, a comment. */
  markup: string[];
}

export const noSightings = (): Sightings => ({ found: [], scripts: [], markup: [] });
