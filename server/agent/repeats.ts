/** A model that is stuck makes one call over and over. It is told so, and if it goes on, its thread ends. */
import { isDeepStrictEqual } from 'node:util';
import type { ModelMessage } from 'ai';
import type { PendingCall, ThreadEdit } from '../store/thread-edit.ts';
import { callsOf, resultOf, textOf } from './context/turn-text.ts';
import type { Result } from './results.ts';

const RECENT_TURNS = 40;
const MOST_IDLE_REPLIES = 3;

const REPEATED =
  '\n[You made this same call before, and its result is the same. Instead of repeating it, ' +
  'answer with what you know, or use another tool or other arguments.]';

export const STUCK =
  `The model was stopped, because ${MOST_IDLE_REPLIES} replies in a row only repeated calls and got the same results. ` +
  'Send a message with a hint, or choose a stronger model.';

/** Whatever came before a message may have changed since, so it does not count. */
async function sinceLastMessage(thread: ThreadEdit): Promise<ModelMessage[]> {
  const turns = await thread.latestTurns(RECENT_TURNS);
  return turns.slice(turns.findLastIndex(({ role }) => role === 'user') + 1);
}

/** Gives the result with a remark, if this call has had it before. A result that has been folded may be read again. */
export async function markRepeat(thread: ThreadEdit, call: PendingCall, result: Result): Promise<Result | undefined> {
  // Acting again can be meant, as with a key that is pressed twice, and so can polling.
  if (result.outcome === 'done' && (!call.independent || call.polls || result.image)) return undefined;
  const turns = await sinceLastMessage(thread);
  const earlier = turns.slice(
    0,
    turns.findLastIndex(({ role }) => role === 'assistant'),
  );
  const twins = earlier
    .flatMap(callsOf)
    .filter(({ toolName, input }) => toolName === call.name && isDeepStrictEqual(input, call.args))
    .map(({ toolCallId }) => toolCallId);
  const marked = result.text + REPEATED;
  const isRepeat = earlier.some(
    (turn) => twins.includes(resultOf(turn)?.toolCallId ?? '') && [result.text, marked].includes(textOf(turn)),
  );
  return isRepeat ? { ...result, text: marked } : undefined;
}

export async function isStuck(thread: ThreadEdit): Promise<boolean> {
  const turns = await sinceLastMessage(thread);
  const lastNews = turns.findLastIndex((turn) => turn.role === 'tool' && !textOf(turn).endsWith(REPEATED));
  return turns.slice(lastNews + 1).filter(({ role }) => role === 'assistant').length >= MOST_IDLE_REPLIES;
}
