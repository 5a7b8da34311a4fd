import type { Limits } from '../../lib/protocol/sessions.ts';
import type { SessionEdit } from '../store/session-edit.ts';
import { MAIN_THREAD } from '../store/session-state.ts';

export interface StepUsage {
  input: number;
  cached: number;
  output: number;
  window: number;
}

export function countStep(session: SessionEdit, threadId: string, { input, cached, output, window }: StepUsage): void {
  const { usage, subtasks } = session.state;
  usage.inputTokens += input;
  usage.cachedTokens += cached;
  usage.outputTokens += output;
  usage.spent.tokens += input - cached + output;
  usage.spent.steps++;
  if (threadId === MAIN_THREAD) usage.context = { tokens: input + output, window };
  for (const subtask of subtasks) if (subtask.id === threadId) subtask.steps++;
  announceUsage(session);
}

/** Says which cap has been reached, if one has. */
export function reachedCap({ state: { usage } }: SessionEdit): string | undefined {
  const cap = (['tokens', 'steps'] as const).find((unit) => usage.spent[unit] >= usage.limits[unit]);
  return cap && `The session has reached its cap of ${usage.limits[cap].toLocaleString('en')} ${cap}.`;
}

/** The tester has written or asked to carry on. */
export function renewAllowance(session: SessionEdit): void {
  const { state } = session;
  const { spent, limits } = state.usage;
  spent.steps = 0;
  if (!state.paused) return;
  state.paused = false;
  if (spent.tokens >= limits.tokens) spent.tokens = 0;
  announceUsage(session);
}

export function changeLimits(session: SessionEdit, changes: Partial<Limits>): void {
  const { usage } = session.state;
  usage.limits = { ...usage.limits, ...changes };
  announceUsage(session);
}

function announceUsage(session: SessionEdit): void {
  session.main.announce({ name: 'sidescope.usage', value: session.state.usage });
}
