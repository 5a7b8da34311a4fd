import type { Tool } from '@modelcontextprotocol/client';
import { dynamicTool, jsonSchema, streamText } from 'ai';
import type { AssistantContent, FinishReason, ModelMessage, ToolSet } from 'ai';
import { explainFailure } from './failure.ts';
import type { ModelChoice } from './settings.ts';

export interface Question {
  instructions: string;
  history: ModelMessage[];
  tools: readonly Tool[];
}

type ReplyPart = Exclude<AssistantContent, string>[number];

export interface ModelReply {
  /** With the provider's own annotations, such as reasoning signatures, which it needs back. */
  parts: ReplyPart[];
  finishReason: FinishReason;
}

// The SDK would print these among the command line's own output.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** Following a redirect would hand the key and the conversation to an address that the tester did not choose. */
const fetchHere: typeof fetch = (input, init) => fetch(input, { ...init, redirect: 'manual' });

/** Asks for one reply. No tool is run here. */
export async function askModel(
  model: ModelChoice,
  { instructions, history, tools }: Question,
  onText: (delta: string) => Promise<void>,
  signal: AbortSignal,
): Promise<ModelReply> {
  const over = new AbortController();
  const result = streamText({
    // A model object, never a name: the SDK sends names to its own gateway.
    model: await model.provider.connect(model.name, { baseURL: model.baseUrl, apiKey: model.key, fetch: fetchHere }),
    instructions,
    messages: history,
    tools: toToolSet(tools),
    // OpenAI would otherwise keep each reply on its side.
    providerOptions: { openai: { store: false } },
    abortSignal: AbortSignal.any([signal, over.signal]),
    // Errors arrive in the stream too, and the default handler prints them along with the prompt.
    onError: () => {},
  });

  async function* deltas(): AsyncGenerator<string> {
    try {
      for await (const part of result.stream) {
        if (part.type === 'error') throw part.error;
        if (part.type === 'text-delta' && part.text) yield part.text;
      }
    } catch (error) {
      throw explainFailure(error, model);
    }
  }

  try {
    for await (const delta of deltas()) await onText(delta);
    signal.throwIfAborted();
    const content = (await result.responseMessages).find((message) => message.role === 'assistant')?.content;
    const calls = [...(await result.toolCalls)];
    // The SDK blanks arguments that it could not parse. They are put back, so that the call is refused, not run bare.
    const parts = (Array.isArray(content) ? content : []).map((part) =>
      part.type === 'tool-call' ? { ...part, input: calls.shift()?.input } : part,
    );
    return { parts, finishReason: await result.finishReason };
  } finally {
    over.abort();
  }
}

function toToolSet(tools: readonly Tool[]): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      name,
      // Strict mode would make OpenAI fill in every optional argument.
      dynamicTool({ description, inputSchema: jsonSchema(inputSchema), strict: false }),
    ]),
  );
}
