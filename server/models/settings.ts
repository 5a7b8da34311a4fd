import { join } from 'node:path';
import { z } from 'zod';
import { contextWindow, modelSetup, type ModelSetup, type ModelStatus } from '../../lib/protocol/model.ts';
import { LOOPBACK_HOSTS } from '../loopback.ts';
import { readPrivateFile, writePrivateFile } from '../private-file.ts';
import { Refusal } from '../refusal.ts';
import { providers, type Provider } from './providers.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface ModelChoice {
  provider: Provider;
  name: string;
  baseUrl: string;
  key: string | undefined;
  /** Only if the tester has set it. */
  contextWindow: number | undefined;
  source: 'environment' | 'card';
}

const savedModel = modelSetup.extend({ version: z.literal(1) });

/** The model in use. The environment's choice wins, and then the set-up card cannot change it. */
export class ModelSettings {
  readonly #path: string | undefined;
  #current: ModelChoice | undefined;

  /** Without a `dataDir`, only the environment counts. */
  constructor(dataDir: string | undefined, env: Environment) {
    this.#path = dataDir && join(dataDir, 'model.json');
    this.#current = fromEnvironment(env) ?? this.#load();
  }

  get current(): ModelChoice | undefined {
    return this.#current;
  }

  status(): ModelStatus {
    const model = this.#current;
    return {
      current: model
        ? {
            provider: model.provider.id,
            name: model.name,
            url: model.baseUrl === model.provider.defaultUrl ? undefined : model.baseUrl,
            hasKey: model.key !== undefined,
            contextWindow: model.contextWindow,
          }
        : null,
      editable: model?.source !== 'environment',
      providers: providers.map(({ id, label, exampleModel, needsKey, defaultUrl, defaultWindow }) => {
        return { id, label, exampleModel, needsKey, needsUrl: !defaultUrl, defaultUrl, defaultWindow };
      }),
    };
  }

  save(setup: ModelSetup): void {
    const earlier = this.#current;
    if (!this.#path || earlier?.source === 'environment') {
      throw new Refusal(
        409,
        "The server's SIDESCOPE_MODEL sets the model. Change or unset it, and restart the server.",
      );
    }
    const next = choose(setup, 'card');
    // A key belongs to the address that it was entered for.
    const sameAddress = earlier?.provider === next.provider && earlier.baseUrl === next.baseUrl;
    if (setup.key === undefined && sameAddress) next.key = earlier.key;
    if (next.provider.needsKey && !next.key) {
      throw new Refusal(
        400,
        `Enter the API key for ${next.provider.label}. A saved key is not kept for a new address.`,
      );
    }
    writePrivateFile(this.#path, { version: 1, ...setup, key: next.key });
    this.#current = next;
  }

  #load(): ModelChoice | undefined {
    const saved = this.#path ? readPrivateFile(this.#path, savedModel) : undefined;
    return saved && choose(saved, 'card');
  }
}

function fromEnvironment(env: Environment): ModelChoice | undefined {
  const read = (variable: string): string | undefined => env[variable]?.trim() || undefined;
  const spec = read('SIDESCOPE_MODEL');
  if (!spec) return undefined;

  const [, id, name] = /^(.+?)\s*:\s*(.+)$/.exec(spec) ?? [];
  const provider = providers.find((candidate) => candidate.id === id?.toLowerCase());
  if (!provider || !name) {
    throw new Error(
      `SIDESCOPE_MODEL is "${spec}", but must be provider:name, such as ollama:qwen3:8b. ${listProviders()}`,
    );
  }
  const url = read('SIDESCOPE_MODEL_URL');
  // A local gateway is commonly given its key as OPENAI_API_KEY. Another host must not receive a key meant for OpenAI.
  const localGateway = !provider.defaultUrl && LOOPBACK_HOSTS.includes(URL.parse(url ?? '')?.hostname ?? '');
  const key = [...provider.keyVariables, ...(localGateway ? ['OPENAI_API_KEY'] : [])].map(read).find(Boolean);
  const window = readWindow(read('SIDESCOPE_MODEL_WINDOW'));
  return choose({ provider: provider.id, name, url, key, contextWindow: window }, 'environment');
}

function readWindow(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  const tokens = contextWindow.safeParse(Number(typed.replaceAll(/[,_ ]/g, '').replace(/k$/i, 'e3'))).data;
  if (tokens) return tokens;
  throw new Error(`SIDESCOPE_MODEL_WINDOW is "${typed}", but must be a number of tokens from 4000 up, such as 32000.`);
}

function choose({ provider: id, name, url, key, ...setup }: ModelSetup, source: ModelChoice['source']): ModelChoice {
  const provider = providers.find((candidate) => candidate.id === id);
  if (!provider) throw new Refusal(400, `That provider is not known. ${listProviders()}`);
  if (key && !/^[ -~]+$/.test(key)) {
    throw new Refusal(400, 'The API key holds a line break or another character that no key has. Copy it again.');
  }
  const baseUrl = resolveUrl(provider, url, source === 'environment' ? 'SIDESCOPE_MODEL_URL' : 'the URL');
  return { provider, name, baseUrl, key: key || undefined, contextWindow: setup.contextWindow, source };
}

function resolveUrl({ defaultUrl }: Provider, typed: string | undefined, field: string): string {
  const url = URL.parse(typed ?? defaultUrl ?? '');
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new Refusal(
      400,
      `Set ${field} to the model server's address, such as http://127.0.0.1:8080/v1, with no password or query in it.`,
    );
  }
  // Vendors' own tools take a bare origin, and add the API's path themselves.
  const path = url.pathname === '/' && defaultUrl ? new URL(defaultUrl).pathname : url.pathname;
  return url.origin + path.replace(/\/$/, '');
}

function listProviders(): string {
  return `The providers are ${providers.map(({ id }) => id).join(', ')}.`;
}
