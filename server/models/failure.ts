import { APICallError } from 'ai';
import { MODEL_SETUP_ERROR } from '../../lib/protocol/events.ts';
import { SILENCE_MINUTES } from './fetch.ts';
import type { ModelChoice } from './settings.ts';

const MAX_DETAIL_CHARS = 400;
export const KEPT = 'The conversation is kept; send a message to try again.';

/** Why the model gave no whole reply, in words for the tester. `code` becomes that of the `RUN_ERROR`. */
export class ModelFailure extends Error {
  readonly code: string;

  constructor(message: string, code = 'model_failed') {
    super(message);
    this.code = code;
  }
}

export function requireModel(model: ModelChoice | undefined): ModelChoice {
  if (!model) {
    throw new ModelFailure(
      'No model is set up. On your own server, choose one in the side panel or start it with ' +
        "SIDESCOPE_MODEL=provider:name. On a team's server, ask its operator. Your message is kept.",
      MODEL_SETUP_ERROR,
    );
  }
  if (model.provider.needsKey && !model.key)
    throw setupFailure(model, `${model.provider.label} needs an API key.`, 'key');
  return model;
}

export function explainFailure(error: unknown, model: ModelChoice): ModelFailure {
  const detail = describe(error, model);
  const { baseUrl, name } = model;

  if (timedOut(error)) {
    return new ModelFailure(
      `The model sent nothing for ${SILENCE_MINUTES} minutes. Try a smaller model or context window. ${KEPT}`,
    );
  }
  if (APICallError.isInstance(error)) {
    const status = error.statusCode;
    if (status === undefined) {
      return setupFailure(model, `Cannot reach the model at ${baseUrl} (${detail}). Is its server running?`, 'URL');
    }
    // Google answers a wrong key with 400. The detail is left out, because some providers quote part of the key.
    if (status === 401 || (status === 400 && /api.key/i.test(detail))) {
      return setupFailure(model, `${baseUrl} did not accept the API key.`, 'key');
    }
    if (status === 403) return setupFailure(model, `${baseUrl} denied access to "${name}" (${detail}).`, 'key');
    if (status === 404 || (status === 400 && UNUSABLE_MODEL.test(detail))) {
      return setupFailure(model, `${baseUrl} has no usable model "${name}" (${detail}).`, 'model name and URL');
    }
    if (status === 405 || (status >= 300 && status < 400)) {
      return setupFailure(model, `${baseUrl} answered ${status}, and not as a model's API does.`, 'URL');
    }
  }
  return new ModelFailure(`The model failed: ${detail}. ${KEPT}`);
}

export function timedOut(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return ('code' in error && /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(String(error.code))) || timedOut(error.cause);
}

export function windowTooSmall(model: ModelChoice): ModelFailure {
  const cause = `The context window of "${model.name}" is too small for Sidescope's instructions and tools.`;
  return new ModelFailure(
    `${cause} Give the model 8,000 tokens or more (OLLAMA_CONTEXT_LENGTH in Ollama, -c in llama.cpp), and check the window in the model set-up. ${KEPT}`,
  );
}

const UNUSABLE_MODEL = /(invalid|unknown|valid) model|model.{0,200}(not found|not exist)|does not support tools/i;

function setupFailure(model: ModelChoice, cause: string, part: 'key' | 'URL' | 'model name and URL'): ModelFailure {
  const variables = {
    key: model.provider.keyVariables[0],
    URL: 'SIDESCOPE_MODEL_URL',
    'model name and URL': 'SIDESCOPE_MODEL and SIDESCOPE_MODEL_URL',
  };
  const mend =
    model.source === 'card'
      ? `Check the ${part} in the side panel's model set-up.`
      : `Check ${variables[part]} and restart the server, or ask its operator to.`;
  return new ModelFailure(`${cause} ${mend} Your message is kept.`, MODEL_SETUP_ERROR);
}

export function describe(error: unknown, { key }: ModelChoice): string {
  const text =
    typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
  return (key ? text.replaceAll(key, '[key]') : text).slice(0, MAX_DETAIL_CHARS).replace(/\.$/, '');
}
