import type { Args } from '../../catalog/index.ts';
import type { Values } from '../../core/fuzz/payloads.ts';
import type { Payloads } from '../../core/fuzz/stored.ts';
import type { Plan } from '../handler.ts';

export interface FuzzCapabilities {
  /** Values are masked as they are read. */
  payloadLists: {
    list(): Promise<{ name: string; values: Values }[]>;
    require(name: string): Promise<Values>;
  };
  payloadListEditor: { save(name: string, payloads: Payloads): Promise<void> };
  /** Runs the job that was approved, and words its results. */
  fuzzer: { run(): Promise<string> };
}

export interface FuzzPlanning {
  fuzzer: { plan(args: Args<'fuzz_request'>): Promise<Plan> };
}
