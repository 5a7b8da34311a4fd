import { z } from 'zod';
import type { Order } from '../request/order.ts';

const ask = z.object({ originalId: z.int(), identity: z.string() });
export type Ask = z.infer<typeof ask>;

const row = z.object({
  sampleId: z.int(),
  owner: z.string(),
  writes: z.boolean(),
  listingId: z.int().optional(),
});
export type TrialRow = z.infer<typeof row>;

/** Everything that an access test will send, fixed before it is approved. It holds no credentials. */
export const trialPlan = z.object({
  id: z.string(),
  /** The last is nobody. */
  identities: z.array(z.string()),
  rows: z.array(row),
  /** For each user, the read that shows whether they are still signed in. */
  probes: z.array(ask),
  expect: z.array(z.string()),
  /** One stage after another. The requests within a stage may go together. */
  stages: z.array(z.array(ask)),
});
export type TrialPlan = z.infer<typeof trialPlan>;

export function orderFor({ originalId, identity }: Ask): Order {
  return { originalId, identity, edits: {} };
}

export function keyOfAsk({ originalId, identity }: Ask): string {
  return `${originalId} ${identity}`;
}

/** The owner comes last, so that another's write meets the thing as it was, and the owner's own values end up in it. */
export function asksOfRow({ sampleId, owner }: TrialRow, identities: readonly string[]): Ask[] {
  const others = identities.filter((name) => name !== owner).toReversed();
  return [...others, owner].map((identity) => ({ originalId: sampleId, identity }));
}
