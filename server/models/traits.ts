import type { ModelChoice } from './settings.ts';

/** Up to this window, the model itself is taken to be small: it gets a short prompt, one call at a time and no sub-tasks. */
export const SMALL_WINDOW = 12_000;

/** What a model takes. A session starts with a guess, and corrects it from the provider's errors. */
export interface ModelTraits {
  /** The settings for which this was learnt. */
  model: string;
  window: number;
  images: boolean;
  /** Options that not every model or server knows: reasoning, and a report of usage. */
  extras: boolean;
}

export function traitsOf({ provider, name, baseUrl, contextWindow }: ModelChoice, learnt?: ModelTraits): ModelTraits {
  const window = contextWindow ?? provider.defaultWindow;
  const model = `${provider.id} ${name} ${baseUrl} ${window}`;
  return learnt?.model === model ? learnt : { model, window, images: true, extras: true };
}
