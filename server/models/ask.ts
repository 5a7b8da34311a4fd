import { streamText, wrapLanguageModel } from 'ai';
import type { AssistantContent, FinishReason, LanguageModelUsage } from 'ai';
import { connect } from './connect.ts';
import { isOllamaChunk, ollamaWindow } from './ollama.ts';
import { shapeRequest, type Question } from './request.ts';
import type { ModelChoice } from './settings.ts';
import { tapStream } from './tap-stream.ts';

export type ReplyPart = Exclude<AssistantContent, string>[number];

export interface Delta {
  kind: 'text' | 'reasoning';
  text: string;
}

export interface ModelReply {
  /** With the provider's own annotations, such as reasoning signatures, which it needs back. */
  parts: ReplyPart[];
  finishReason: FinishReason;
  usage: LanguageModelUsage;
  /** The context window, if the model's server says. */
  window: number | undefined;
}

/** The stream ended before the reply did. */
export class CutOff extends Error {}

// The SDK would print these among the command line's own output.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** Asks once for one reply. No tool is run here. */
export async function askModel(
  model: ModelChoice,
  question: Question,
  onDelta: (delta: Delta) => void,
  signal: AbortSignal,
): Promise<ModelReply> {
  const over = new AbortController();
  let byOllama: boolean | undefined;
  const middleware = tapStream((part) => {
    if (part.type === 'raw') byOllama ??= isOllamaChunk(part.rawValue);
    if (part.type === 'text-delta' && part.delta) onDelta({ kind: 'text', text: part.delta });
    if (part.type === 'reasoning-delta' && part.delta) onDelta({ kind: 'reasoning', text: part.delta });
  });
  const result = streamText({
    // A model object, never a name: the SDK sends names to its own gateway.
    model: wrapLanguageModel({ model: await connect(model, question.traits.extras), middleware }),
    ...shapeRequest(model.provider.api, question),
    // The caller retries, and tells the tester.
    maxRetries: 0,
    // The tap needs them.
    include: { rawChunks: true },
    abortSignal: AbortSignal.any([signal, over.signal]),
    // Errors arrive in the stream too, and the default handler prints them along with the prompt.
    onError: () => {},
  });

  try {
    for await (const part of result.stream) if (part.type === 'error') throw part.error;
    signal.throwIfAborted();
    const [finishReason, raw] = [await result.finishReason, await result.rawFinishReason];
    // Gemini reports a tool call that it could not form as an error of this kind.
    if (finishReason === 'error' || finishReason === 'interrupted' || (finishReason === 'other' && !raw)) {
      throw new CutOff(raw ?? 'it gave no finish reason');
    }
    const content = (await result.responseMessages).find((message) => message.role === 'assistant')?.content;
    const calls = [...(await result.toolCalls)];
    // The SDK blanks arguments that it could not parse. They are put back, so that the call is refused, not run bare.
    const parts = (Array.isArray(content) ? content : []).map((part) =>
      part.type === 'tool-call' ? { ...part, input: calls.shift()?.input } : part,
    );
    const window = byOllama ? await ollamaWindow(model, signal) : undefined;
    return { parts, finishReason, usage: await result.usage, window };
  } finally {
    over.abort();
  }
}
