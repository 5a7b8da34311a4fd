import type { TaskResult } from '../task.ts';
import type { Outcome } from './clusters.ts';
import { fuzzAnswer } from './stored.ts';

/** The start of a step's text, which is all that differs between steps with the same fault. */
const STEP_NAME = /^(?:Step \d+ was skipped\. |#\d+ .*? (?=failed: ))/s;

export function outcomeOf({ index, exchangeId, text, data }: TaskResult): Outcome {
  const answer = data === undefined ? undefined : fuzzAnswer.safeParse(data).data;
  return answer ? { index, exchangeId, answer } : { index, exchangeId, fault: text.replace(STEP_NAME, '') };
}
