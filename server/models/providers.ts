import { extractReasoningMiddleware, wrapLanguageModel, type LanguageModel } from 'ai';

interface Endpoint {
  baseURL: string;
  apiKey: string | undefined;
  fetch: typeof fetch;
  /** Whether a Chat Completions server is asked to report usage. */
  includeUsage: boolean;
}

export interface Provider {
  id: string;
  api: 'anthropic' | 'openai' | 'google' | 'chat-completions';
  label: string;
  exampleModel: string;
  needsKey: boolean;
  keyVariables: readonly [string, ...string[]];
  defaultUrl?: string;
  /** In tokens. Too large a guess mends itself at the first overflow error. */
  defaultWindow: number;
  /** Loads the provider's package on first use, which keeps the others out of start-up. */
  connect(name: string, endpoint: Endpoint): Promise<Exclude<LanguageModel, string>>;
}

const connectCompatible: Provider['connect'] = async (name, endpoint) => {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  const model = createOpenAICompatible({ name: 'compatible', ...endpoint })(name);
  // A server with no parser for a model's reasoning leaves it in the text.
  return wrapLanguageModel({ model, middleware: extractReasoningMiddleware({ tagName: 'think' }) });
};

export const providers: readonly Provider[] = [
  {
    id: 'anthropic',
    api: 'anthropic',
    label: 'Anthropic',
    exampleModel: 'claude-sonnet-4-5',
    needsKey: true,
    keyVariables: ['ANTHROPIC_API_KEY'],
    defaultUrl: 'https://api.anthropic.com/v1',
    defaultWindow: 200_000,
    connect: async (name, endpoint) => (await import('@ai-sdk/anthropic')).createAnthropic(endpoint)(name),
  },
  {
    id: 'openai',
    api: 'openai',
    label: 'OpenAI',
    exampleModel: 'gpt-5',
    needsKey: true,
    keyVariables: ['OPENAI_API_KEY'],
    defaultUrl: 'https://api.openai.com/v1',
    defaultWindow: 128_000,
    connect: async (name, endpoint) => (await import('@ai-sdk/openai')).createOpenAI(endpoint)(name),
  },
  {
    id: 'google',
    api: 'google',
    label: 'Google',
    exampleModel: 'gemini-2.5-pro',
    needsKey: true,
    keyVariables: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    defaultUrl: 'https://generativelanguage.googleapis.com/v1beta',
    defaultWindow: 200_000,
    connect: async (name, endpoint) => (await import('@ai-sdk/google')).createGoogle(endpoint)(name),
  },
  {
    id: 'ollama',
    api: 'chat-completions',
    label: 'Ollama',
    exampleModel: 'qwen3:8b',
    needsKey: false,
    keyVariables: ['OLLAMA_API_KEY'],
    defaultUrl: 'http://127.0.0.1:11434/v1',
    // Until it has loaded the model and can say.
    defaultWindow: 8000,
    connect: connectCompatible,
  },
  {
    id: 'openai-compatible',
    api: 'chat-completions',
    label: 'OpenAI-compatible server',
    exampleModel: 'qwen3-8b',
    needsKey: false,
    keyVariables: ['OPENAI_COMPATIBLE_API_KEY'],
    defaultWindow: 128_000,
    connect: connectCompatible,
  },
];
