import { APICallError, InvalidResponseDataError, NoOutputGeneratedError, StreamProviderError } from 'ai';
import { CutOff } from './ask.ts';
import { describe, explainFailure, KEPT, ModelFailure, timedOut } from './failure.ts';
import type { Question } from './request.ts';
import type { ModelChoice } from './settings.ts';
import type { ModelTraits } from './traits.ts';

/** How to ask again. `cause` is a sentence for the tester. */
export interface Recovery {
  kind: 'adapted' | keyof typeof PATIENCE;
  cause: string;
  waitMs: number;
  traits: ModelTraits;
}

interface Attempt {
  model: ModelChoice;
  question: Question;
  /** The question's estimated size. */
  tokens: number;
  /** What has been tried for this reply. Each kind of failure has its own count of retries. */
  earlier: readonly Recovery[];
}

/** The waits double, so a busy provider gets a minute in all, which is what most rate limits are counted in. */
const PATIENCE = { busy: { retries: 6, firstWaitMs: 1000 }, broken: { retries: 2, firstWaitMs: 250 } };
const MAX_RETRIES = 9;
const MAX_WAIT_MINUTES = 5;

const OVERFLOW =
  /(prompt|input) is too long|context[ _](length|window|size|limit)|input token count|maximum prompt length|reduce the length of the messages/i;
const STATED_WINDOW =
  /> (\d+) maximum|(?:context (?:length|size)|prompt length|tokens allowed)(?: is| of)?(?: only)? \(?(\d+)|"n_ctx":\s*(\d+)/i;
const REFUSED_EXTRAS = /thinking|thoughts|reasoning|effort|stream_options|include_usage/i;
const NO_CREDIT = /insufficient_quota|insufficient.(balance|credit)/i;

/** Says how a failed request can be made to work, or throws the explanation for the tester. */
export function recover(error: unknown, attempt: Attempt): Recovery {
  const found =
    attempt.earlier.length < MAX_RETRIES && !timedOut(error) && (adapt(error, attempt) ?? repeat(error, attempt));
  if (found) return found;
  throw explainFailure(error, attempt.model);
}

/** For a request that the model cannot take as it is. */
function adapt(error: unknown, { question: { traits, images }, tokens }: Attempt): Recovery | undefined {
  const { status = 400, text } = inspect(error);
  if (!text || ![400, 404, 413, 415, 422, 500].includes(status)) return undefined;
  const changed = (cause: string, changes: Partial<ModelTraits>): Recovery => {
    return { kind: 'adapted', cause, waitMs: 0, traits: { ...traits, ...changes } };
  };

  const overflowed = OVERFLOW.test(text);
  if (!overflowed && traits.images && images.size > 0) {
    return changed('The model did not take the image, so it gets a note instead.', { images: false });
  }
  if (overflowed || status === 413) {
    const stated = Number(STATED_WINDOW.exec(text)?.slice(1).find(Boolean));
    // If the stated window was already in use, the model counts more tokens than the estimate does.
    const window = stated < traits.window ? stated : Math.floor(Math.min(traits.window * 0.8, tokens));
    return changed("The conversation did not fit the model's context window, so it is being shortened.", { window });
  }
  if (traits.extras && status !== 500 && REFUSED_EXTRAS.test(text)) {
    return changed('The model refused an option for reasoning or usage, so that is left out.', { extras: false });
  }
  return undefined;
}

/** For a failure that may pass. */
function repeat(error: unknown, { model, question: { traits }, earlier }: Attempt): Recovery | undefined {
  const { status, text, retryable } = inspect(error);
  if (!retryable || NO_CREDIT.test(text)) return undefined;
  const busy = status === 429 || status === 503 || status === 529 || /overloaded/i.test(text);
  const kind = busy ? 'busy' : 'broken';
  const { retries, firstWaitMs } = PATIENCE[kind];
  const tried = earlier.filter((recovery) => recovery.kind === kind).length;
  if (tried >= retries) return undefined;

  const busyCause = status === 429 ? "The provider's rate limit was reached" : 'The model is busy';
  const cause = `${busy ? busyCause : 'The model gave no whole reply'} (${describe(error, model)}).`;
  // The spread keeps sessions that failed together from all asking again together.
  const waitMs = askedWaitMs(error) ?? firstWaitMs * 2 ** tried * (1 + Math.random() / 4);
  if (waitMs <= MAX_WAIT_MINUTES * 60_000) return { kind, cause, waitMs: Math.ceil(waitMs), traits };
  throw new ModelFailure(`${cause} It asks for a wait of ${Math.ceil(waitMs / 60_000)} minutes. ${KEPT}`);
}

function inspect(error: unknown): { status?: number; text: string; retryable: boolean } {
  if (APICallError.isInstance(error)) {
    // With a status of success, it is the body that broke off.
    const retryable = error.isRetryable || error.statusCode === 200;
    return { status: error.statusCode, text: `${error.message} ${error.responseBody ?? ''}`, retryable };
  }
  if (StreamProviderError.isInstance(error)) {
    const retryable = error.isRetryable || error.statusCode === undefined;
    return { status: error.statusCode, text: `${error.message} ${error.code} ${error.type}`, retryable };
  }
  const cut =
    error instanceof CutOff || InvalidResponseDataError.isInstance(error) || NoOutputGeneratedError.isInstance(error);
  return { text: '', retryable: cut };
}

function askedWaitMs(error: unknown): number | undefined {
  if (!APICallError.isInstance(error)) return undefined;
  const { 'retry-after-ms': milliseconds, 'retry-after': after } = error.responseHeaders ?? {};
  // Google names the wait in the body.
  const seconds = after ?? /"retryDelay":\s*"([\d.]+)s"/.exec(error.responseBody ?? '')?.[1];
  const waits = [Number(milliseconds), Number(seconds) * 1000, Date.parse(after ?? '') - Date.now()];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
