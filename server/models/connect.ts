import { fetchModel } from './fetch.ts';
import type { Provider } from './providers.ts';
import type { ModelChoice } from './settings.ts';

type Connected = ReturnType<Provider['connect']>;

/** The SDK builds and compiles a model's schemas anew each time that it is connected. */
const withUsage = new WeakMap<ModelChoice, Connected>();
const withoutUsage = new WeakMap<ModelChoice, Connected>();

export function connect(model: ModelChoice, includeUsage: boolean): Connected {
  const { provider, name, baseUrl: baseURL, key: apiKey } = model;
  const kept = includeUsage ? withUsage : withoutUsage;
  const connected = kept.get(model) ?? provider.connect(name, { baseURL, apiKey, fetch: fetchModel, includeUsage });
  kept.set(model, connected);
  return connected;
}
