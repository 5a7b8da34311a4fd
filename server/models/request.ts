import type { Tool } from '@modelcontextprotocol/client';
import { dynamicTool, jsonSchema } from 'ai';
import type { FilePart, ModelMessage, streamText, SystemModelMessage, ToolSet } from 'ai';
import { NOTICE } from '../../lib/protocol/message-text.ts';
import type { Provider } from './providers.ts';
import { type ModelTraits, SMALL_WINDOW } from './traits.ts';

export interface Question {
  /** The part of the system prompt that stays the same from run to run, and the part that may not. */
  instructions: string;
  context: string;
  history: ModelMessage[];
  tools: readonly Tool[];
  /** JPEGs in Base64, by the id of the call whose result they belong to. */
  images: ReadonlyMap<string, string>;
  /** The same for all requests that share a prefix. */
  cacheKey: string;
  traits: ModelTraits;
}

type Request = Pick<Parameters<typeof streamText>[0], 'instructions' | 'reasoning' | 'providerOptions'> & {
  messages: ModelMessage[];
  tools: ToolSet;
};

const SHOWN_ONCE = 'This image is data from the target. You are shown it only once, so note what you need of it.';
const NOT_SHOWN = '[The result has an image, but this model cannot take images. Use snapshot_page instead.]';
const CACHE_HERE = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/** Puts a question in the form that the provider's API takes, and caches best. */
export function shapeRequest(api: Provider['api'], question: Question): Request {
  const { instructions, context, traits, cacheKey } = question;
  const history = withImages(api, question);
  const messages = traits.extras ? history : history.map(withoutReasoning);
  const common = { instructions: `${instructions}\n${context}`, messages, tools: toToolSet(question.tools) };

  if (api === 'anthropic') {
    const system: SystemModelMessage[] = [
      { role: 'system', content: instructions, providerOptions: CACHE_HERE },
      { role: 'system', content: context },
    ];
    const reasoning = traits.extras ? 'medium' : undefined;
    return { ...common, instructions: system, messages: withCacheMarks(messages), reasoning };
  }
  const providerOptions = {
    // OpenAI would otherwise keep each reply on its side.
    openai: { store: false, promptCacheKey: cacheKey, ...(traits.extras && { reasoningSummary: 'auto' }) },
    // A small model fills a second call with ids that it has made up.
    compatible: traits.window <= SMALL_WINDOW ? { parallel_tool_calls: false } : {},
    google: traits.extras ? { thinkingConfig: { includeThoughts: true } } : {},
  };
  return { ...common, providerOptions };
}

/** Marks the end of this request and of the one before, because Anthropic looks back only 20 blocks from a mark. */
function withCacheMarks(messages: ModelMessage[]): ModelMessage[] {
  const marked = [messages.length - 1, messages.findLastIndex(({ role }) => role === 'assistant') - 1];
  return messages.map((message, index) =>
    marked.includes(index) ? { ...message, providerOptions: CACHE_HERE } : message,
  );
}

function withImages(api: Provider['api'], { history, images, traits }: Question): ModelMessage[] {
  // Chat Completions takes only text in a tool's result, so there the images follow in a message of their own.
  const following: FilePart[] = [];
  const messages = history.map((message): ModelMessage => {
    if (message.role !== 'tool') return message;
    const content = message.content.map((part): typeof part => {
      const data = part.type === 'tool-result' && images.get(part.toolCallId);
      if (!data || part.output.type !== 'text') return part;
      if (!traits.images) return { ...part, output: { type: 'text', value: `${part.output.value}\n${NOT_SHOWN}` } };

      const image = { type: 'file', mediaType: 'image/jpeg', data: { type: 'data', data } } as const;
      if (api === 'chat-completions') {
        following.push(image);
        return part;
      }
      const text = `${part.output.value}\n${SHOWN_ONCE}`;
      return { ...part, output: { type: 'content', value: [{ type: 'text', text }, image] } };
    });
    return { ...message, content };
  });
  if (following.length === 0) return messages;
  const caption = { type: 'text', text: `${NOTICE} From the tool results above. ${SHOWN_ONCE}` } as const;
  const afterResults = messages.findLastIndex(({ role }) => role === 'tool') + 1;
  return messages.toSpliced(afterResults, 0, { role: 'user', content: [caption, ...following] });
}

function withoutReasoning(message: ModelMessage): ModelMessage {
  if (message.role !== 'assistant' || typeof message.content === 'string') return message;
  return { ...message, content: message.content.filter(({ type }) => type !== 'reasoning') };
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
