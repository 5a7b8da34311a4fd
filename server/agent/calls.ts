import { deliver, readResult } from '../hub/deliver.ts';
import { ModelFailure, requireModel } from '../models/failure.ts';
import { traitsOf } from '../models/traits.ts';
import type { PendingCall, ThreadEdit } from '../store/thread-edit.ts';
import { isOwnTool, runOwnTool } from './own-tools.ts';
import { isStuck, markRepeat, STUCK } from './repeats.ts';
import { saveResult, type Result } from './results.ts';
import type { Thread } from './thread.ts';

const MAX_AT_ONCE = 6;

/**
 * Runs a reply's calls. Neighbours that only read run side by side. Any other runs alone and in its turn: it may depend
 * on what came before, and the tester's answer to its approval card may cover the next.
 */
export async function runCalls(thread: Thread, calls: readonly PendingCall[], onChange: () => void): Promise<void> {
  const batches: PendingCall[][] = [];
  for (const call of calls) {
    const last = batches.at(-1);
    if (call.independent && last?.[0]?.independent) last.push(call);
    else batches.push([call]);
  }
  const repeats: boolean[] = [];
  for (const batch of batches) {
    for (const call of batch.filter(staysHere)) {
      repeats.push(await runHere(thread, call));
      onChange();
    }
    const waiting = batch.filter((call) => !staysHere(call));
    const work = async (): Promise<void> => {
      for (let call = waiting.shift(); call; call = waiting.shift()) repeats.push(await runInBrowser(thread, call));
    };
    await Promise.all(Array.from({ length: MAX_AT_ONCE }, work));
  }
  if (repeats.every(Boolean) && (await thread.edit((_, edit) => isStuck(edit)))) throw new ModelFailure(STUCK);
}

/** Says whether the call only repeated an earlier one. */
async function answer(edit: ThreadEdit, call: PendingCall, result: Result): Promise<boolean> {
  const marked = await markRepeat(edit, call, result);
  await saveResult(edit, call, marked ?? result);
  return marked !== undefined;
}

function staysHere({ name, fault }: PendingCall): boolean {
  return fault !== undefined || isOwnTool(name);
}

async function runHere(thread: Thread, call: PendingCall): Promise<boolean> {
  const { fault } = call;
  if (fault) return thread.edit((_, edit) => answer(edit, call, { text: fault, outcome: 'failed' }));

  const { models, skills: library } = thread.services;
  const [{ catalog }, shelf] = await Promise.all([thread.consultBrowser(), library.list()]);
  return thread.edit(async (session, edit) => {
    const { window } = traitsOf(requireModel(models.current), session.state.traits);
    const result = await runOwnTool(session, edit, call, { ...shelf, catalog, window });
    return result !== undefined && answer(edit, call, result);
  });
}

/** A sub-task's calls go under the session's id too, so the browser holds them to the same grants, scope and Stop. */
async function runInBrowser(thread: Thread, call: PendingCall): Promise<boolean> {
  const { services, key, signal } = thread;
  signal.throwIfAborted();
  const result = await deliver(
    services.hub,
    { ...call, account: key.account, sessionId: key.sessionId },
    call.device,
    signal,
  );
  return thread.edit((_, edit) => answer(edit, call, readResult(result)));
}
