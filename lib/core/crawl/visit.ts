import { z } from 'zod';
import { unsentRequest } from './result.ts';

const lead = z.object({ url: z.string(), via: z.string(), isGuess: z.boolean() });
export type Lead = z.infer<typeof lead>;

/** An address that goes in the site map without a visit. */
const note = z.object({
  method: z.string(),
  url: z.string(),
  why: z.enum(['left alone', 'other host', 'pattern']),
  /** No other link to it is followed either. */
  isBarred: z.boolean().optional(),
});
export type Note = z.infer<typeof note>;

/** What one step of a crawl stores, all masked. The crawl's whole state is rebuilt from these. */
export const visit = z.object({
  version: z.literal(1),
  ms: z.number(),
  status: z.int(),
  structure: z.string(),
  /** The host that the first page redirected to. */
  host: z.string().optional(),
  leads: z.array(lead),
  notes: z.array(note),
  unsent: z.array(unsentRequest.extend({ shape: z.string() })),
  /** Addresses that need no visit of their own any more. */
  covered: z.array(z.string()),
  samples: z.array(z.object({ id: z.int(), shape: z.string() })),
  shown: z.array(z.string()),
  /** The labels of controls that were not used. */
  controls: z.array(z.string()),
  blockedHosts: z.array(z.string()),
});
export type Visit = z.infer<typeof visit>;

export function emptyVisit(): Visit {
  const lists = { leads: [], notes: [], unsent: [], covered: [], samples: [], shown: [] };
  return { version: 1, ms: 0, status: 0, structure: '', controls: [], blockedHosts: [], ...lists };
}
