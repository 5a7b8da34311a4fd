import type { z } from 'zod';
import type { Probe } from './probe.ts';

/** One kind of step. Its data is kept, so it may hold ids and markers, and nothing real. */
export interface Phase<Item, Data> {
  /** Distinct within an audit. */
  name: string;
  items: readonly Item[];
  data: z.ZodType<Data>;
  /** Its steps write or use up tokens, so they run one by one, and one that was cut off is not run again. */
  alone?: boolean;
  describe(item: Item): string;
  work(item: Item, probe: Probe): Promise<Data>;
}

/** Gives each item with its data, but for those that were skipped. */
export type RunPhase = <Item, Data>(phase: Phase<Item, Data>) => Promise<{ item: Item; data: Data }[]>;
