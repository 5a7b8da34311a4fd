import type { Changes } from '../changes.ts';
import { HandedOver } from '../hub/deliver.ts';
import type { SessionRow } from '../store/schema.ts';
import { keyOf, type RunAttempt } from '../store/session-ref.ts';
import { MAIN_THREAD, readState } from '../store/session-state.ts';
import { drive } from './run.ts';
import { Thread, type RunServices } from './thread.ts';

/**
 * Keeps one driver going for each of a run's threads that has work, until the run is over or a later attempt has it.
 * `changes` is told, by session key, when either may be so. It rejects if the run must be attempted again.
 */
export async function holdRun(
  services: RunServices,
  run: RunAttempt,
  changes: Changes,
  closing: AbortSignal,
): Promise<void> {
  const failed = new AbortController();
  const over = new AbortController();
  const driving = new Set<string>();
  const lookAgain = (): void => changes.notify(keyOf(run));

  async function driveThread(threadId: string): Promise<void> {
    driving.add(threadId);
    services.log.info({ ...run, threadId }, 'driving run');
    const thread = new Thread(services, { ...run, threadId }, over.signal);
    await drive(thread, lookAgain).catch((error: unknown) => failed.abort(error));
    driving.delete(threadId);
    lookAgain();
  }

  async function look(): Promise<'ended' | 'taken' | undefined> {
    const row = await services.sessions.find(run);
    if (row?.run_id !== run.runId) return 'ended';
    if (row.run_attempt !== run.attempt) return 'taken';
    // A row that is out of date does no harm, because a driver first checks that its thread has work.
    for (const threadId of threadsOf(row)) if (!driving.has(threadId)) void driveThread(threadId);
    return undefined;
  }

  const interrupted = AbortSignal.any([closing, failed.signal]);
  try {
    const outcome = await changes.until(look, interrupted, keyOf(run));
    if (outcome === 'ended') over.abort();
    if (outcome === undefined) throw interrupted.reason;
  } finally {
    over.abort(new HandedOver());
  }
}

function threadsOf(row: SessionRow): string[] {
  const { waiting, subtasks } = readState(row);
  return [...(waiting ? [] : [MAIN_THREAD]), ...subtasks.map(({ id }) => id)];
}
