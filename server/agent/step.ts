import { setTimeout as sleep } from 'node:timers/promises';
import type { FinishReason } from 'ai';
import { askModel, type Delta, type ModelReply } from '../models/ask.ts';
import { ModelFailure, requireModel } from '../models/failure.ts';
import { recover, type Recovery } from '../models/recovery.ts';
import type { ModelChoice } from '../models/settings.ts';
import { traitsOf, type ModelTraits } from '../models/traits.ts';
import type { ThreadEdit } from '../store/thread-edit.ts';
import { OverBudget } from './budget.ts';
import { countTokens, messageTokens } from './context/tokens.ts';
import { DeltaWriter } from './delta-writer.ts';
import { countStep, type StepUsage } from './meter.ts';
import { appendDelta, contentEvent, discardReply, type Message } from './open-reply.ts';
import { prepareQuestion, type Prepared } from './question.ts';
import { readReply, type Reply } from './reply.ts';
import type { Thread } from './thread.ts';
import { toolsNamed, withLoaded } from './toolbox.ts';
import { saveReply } from './transitions.ts';

const CUT_SHORT: Partial<Record<FinishReason, string>> = {
  length: "The reply reached the model's length limit, or filled its context window.",
  'content-filter': "The provider's content filter ended the reply.",
};

/** Gets one reply from the model and stores it. No call runs before its reply is stored, so asking again repeats none. */
export async function takeStep(thread: Thread, learnt: ModelTraits | undefined): Promise<void> {
  const model = requireModel(thread.services.models.current);
  const { prepared, answer } = await askUntilAnswered(thread, model, traitsOf(model, learnt));
  const window = answer.window
    ? Math.min(answer.window, model.contextWindow ?? Infinity)
    : prepared.question.traits.window;
  const traits = { ...prepared.question.traits, window };
  const reply = readReply(answer.parts, {
    ...prepared,
    window,
    mayWriteCalls: model.provider.api === 'chat-completions',
  });
  const failure = failureOf(answer, reply, prepared);

  await thread.edit(async (session, edit) => {
    session.state.traits = traits;
    for (const turn of prepared.illustrated) await edit.dropImage(turn);
    const usage = { ...usageOf(answer, prepared), window };
    countStep(session, edit.id, usage);
    await thread.services.budget.spend(thread.key.account, usage, session.transaction);
    if (failure) return;
    await loadCalledTools(edit, reply, prepared);
    await saveReply(session, edit, reply);
  });
  if (failure) throw failure;
}

async function askUntilAnswered(
  thread: Thread,
  model: ModelChoice,
  guess: ModelTraits,
): Promise<{ prepared: Prepared; answer: ModelReply }> {
  const earlier: Recovery[] = [];
  for (;;) {
    const exhausted = await thread.services.budget.exhausted(thread.key.account);
    if (exhausted) throw new OverBudget(exhausted);
    const prepared = await prepareQuestion(thread, model, earlier.at(-1)?.traits ?? guess);
    const writer = new DeltaWriter(deltaStore(thread));
    const signal = AbortSignal.any([thread.signal, writer.signal]);
    let streamed = '';
    const onDelta = (delta: Delta): void => {
      streamed += delta.text;
      writer.add(delta);
    };
    const [asked] = await Promise.allSettled([askModel(model, prepared.question, onDelta, signal)]);
    // A reply that is stopped or cut has been paid for too, though the provider does not say how much.
    if (streamed && (asked.status === 'rejected' || signal.aborted)) {
      const estimate = { input: prepared.tokens, cached: 0, output: countTokens(streamed) };
      await thread.services.budget.spend(thread.key.account, estimate);
    }
    await writer.finish();
    thread.signal.throwIfAborted();
    if (asked.status === 'fulfilled') return { prepared, answer: asked.value };

    const recovery = recover(asked.reason, { ...prepared, model, earlier });
    const { cause, waitMs } = recovery;
    const attempt = earlier.push(recovery);
    await thread.edit((session, edit) => {
      discardReply(session, edit);
      edit.announce({ name: 'sidescope.retrying', value: { cause, attempt, waitMs } });
    });
    await sleep(waitMs, undefined, { signal: thread.signal });
  }
}

/** Only a delta that begins a message changes the session's state. */
function deltaStore(thread: Thread): (deltas: Delta[]) => Promise<void> {
  let open: Message | undefined;
  return async (deltas) => {
    for (const delta of deltas) {
      if (open?.kind === delta.kind) await thread.emit(contentEvent(open, delta.text));
      else open = await thread.edit((session, edit) => appendDelta(session, edit, delta));
    }
  };
}

function failureOf(
  { finishReason }: ModelReply,
  { message, whole }: Reply,
  { question }: Prepared,
): ModelFailure | undefined {
  const cause = whole && finishReason === 'length' ? undefined : CUT_SHORT[finishReason];
  if (cause) return new ModelFailure(`${cause} Send a message to carry on.`);
  // After its tools' results, a model may well have nothing to add.
  if (message || question.history.at(-1)?.role === 'tool') return undefined;
  return new ModelFailure('The model gave an empty reply. Send a message to try again, or choose another model.');
}

function usageOf({ usage, parts }: ModelReply, { tokens }: Prepared): Omit<StepUsage, 'window'> {
  const cached = usage.inputTokenDetails.cacheReadTokens ?? 0;
  // Some servers report nothing, or zeros.
  const input = Math.max(usage.inputTokens || tokens, cached);
  const output = usage.outputTokens || messageTokens({ role: 'assistant', content: parts });
  return { input, cached, output };
}

/** A call to a tool that the model was not given loads its group. */
async function loadCalledTools(edit: ThreadEdit, { calls }: Reply, { catalog, question }: Prepared): Promise<void> {
  const missing = new Set(calls.map(({ name }) => name)).difference(new Set(question.tools.map(({ name }) => name)));
  const wanted = [...missing].flatMap((name) => toolsNamed(catalog, name));
  if (wanted.length > 0) await edit.remember({ tools: withLoaded((await edit.memory()).tools, wanted) });
}
