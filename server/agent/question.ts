import type { Tool } from '@modelcontextprotocol/client';
import { windowTooSmall } from '../models/failure.ts';
import type { Question } from '../models/request.ts';
import type { ModelChoice } from '../models/settings.ts';
import type { ModelTraits } from '../models/traits.ts';
import { MAIN_THREAD } from '../store/session-state.ts';
import type { Turn } from '../store/thread-edit.ts';
import { fitHistory } from './context/fit.ts';
import { countTokens, sum } from './context/tokens.ts';
import { resultOf } from './context/turn-text.ts';
import { ownTools } from './own-tools.ts';
import { instructionsFor } from './prompt.ts';
import type { Thread } from './thread.ts';
import { offeredTools, toolTokens } from './toolbox.ts';

export interface Prepared {
  question: Question;
  /** An estimate of its size. */
  tokens: number;
  device: string;
  catalog: Tool[];
  illustrated: Turn[];
}

/** Kept free for the reply, and for an estimate that falls short. */
const FREE_SHARE = 0.2;
const MIN_HISTORY_TOKENS = 500;

/** Builds a thread's next request, so that it fits the model's window. */
export async function prepareQuestion(thread: Thread, model: ModelChoice, traits: ModelTraits): Promise<Prepared> {
  const { sessionId, threadId } = thread.key;
  const { window } = traits;
  const isSubtask = threadId !== MAIN_THREAD;
  const { device, catalog, ...browser } = await thread.consultBrowser();
  const { skills } = await thread.services.skills.list();
  const instructions = instructionsFor({ catalog, skills, window, isSubtask });
  const context = `## Session context\n\n${browser.context}`;

  return thread.edit(async (session, edit) => {
    const tools = [...offeredTools(catalog, (await edit.memory()).tools, window), ...ownTools(threadId, window)];
    const fixed = countTokens(instructions + context) + sum(tools.map(toolTokens));
    const budget = window * (1 - FREE_SHARE) - fixed;
    if (budget < MIN_HISTORY_TOKENS) throw windowTooSmall(model);

    if (!isSubtask) await session.takeUpQueue();
    const { history, tokens, illustrated } = await fitHistory(edit, budget);
    const images = new Map(illustrated.map(({ message, image = '' }) => [resultOf(message)?.toolCallId ?? '', image]));
    const question = { instructions, context, history, tools, images, cacheKey: sessionId, traits };
    return { question, tokens: fixed + tokens, device, catalog, illustrated };
  });
}
