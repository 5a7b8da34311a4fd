import { z } from 'zod';
import { makeAim } from './in-page/aim.ts';
import { makeExplorer } from './in-page/explorer.ts';
import { fillField } from './in-page/fill.ts';
import { makeSurvey } from './in-page/survey.ts';
import { makeHands } from './in-page/use.ts';
import { watchPage } from './in-page/watch.ts';
import { LABELS } from './labels.ts';

export interface Order {
  /** The crawl is holding back whatever the page requests. */
  isHolding: boolean;
  mayChange: boolean;
  /** The keys of controls that were used before a reload. */
  done: string[];
}

const texts = z.array(z.string());

/** It comes from the page's own world, where the page can change anything. */
export const report = z.object({
  /** `hold` and `release` ask for that before the next move. */
  next: z.enum(['go on', 'hold', 'release', 'end']),
  hasMoved: z.boolean(),
  hasAsked: z.boolean(),
  /** Where it wants a real click before the next move. */
  click: z.object({ x: z.number().nonnegative(), y: z.number().nonnegative() }).optional(),
  url: z.string(),
  base: z.string(),
  departures: texts,
  elements: z.array(
    z.object({ tag: z.string(), attributes: z.record(z.string(), z.string()), labels: texts, hints: z.string() }),
  ),
  /** Destructive controls, with the source of their handlers. */
  spared: z.array(z.object({ label: z.string(), source: z.string() })),
  done: texts,
  hasLost: z.boolean(),
});
export type Report = z.infer<typeof report>;

export const EXPLORER_NAME = '__sidescopeExplorer';

const patterns = Object.entries(LABELS).map(([name, pattern]) => `${name}: ${String(pattern)}`);

export const EXPLORER_SOURCE = `{
  const watch = (${String(watchPage)})();
  const survey = (${String(makeSurvey)})(watch, { ${patterns.join(', ')} });
  const hands = (${String(makeHands)})(watch, ${String(fillField)}, (${String(makeAim)})(watch));
  Object.defineProperty(window, '${EXPLORER_NAME}', { value: (${String(makeExplorer)})(watch, survey, hands) });
}`;
