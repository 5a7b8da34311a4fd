import type { Database } from '../store/schema.ts';
import type { StepUsage } from './meter.ts';

/** What an account may spend on the model. */
export interface Budget {
  /** Asked before each request to the model. Gives a sentence for the tester if the account may make no more. */
  exhausted(account: string): Promise<string | undefined>;
  /** `transaction` is the one that stores the reply, if it is stored. */
  spend(account: string, usage: Omit<StepUsage, 'window'>, transaction?: Database): Promise<void>;
}

export class OverBudget extends Error {}
