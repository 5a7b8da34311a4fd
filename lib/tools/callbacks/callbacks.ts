import type { CallbackRow } from '../../core/callbacks/api.ts';
import { counted, fitLines, pageOf, RESULT_TOKENS, shortenTo } from '../../core/describe/budget.ts';
import { describeBinary } from '../../core/describe/exchange.ts';
import { headerLine } from '../../core/exchange.ts';
import { MOST_INTERACTIONS_EACH } from '../../protocol/callbacks.ts';
import type { Handler, Planner } from '../handler.ts';

const NAMED_CARRIERS = 10;
/** Room for the lines around the interactions. */
const FRAME_TOKENS = 250;

function describeCallback({ url, label, received }: CallbackRow): string {
  const full = received >= MOST_INTERACTIONS_EACH ? ', which is all that an address keeps' : '';
  return `${url}${label && ` (${shortenTo(label, 60)})`}: ${counted(received, 'request')}${full}`;
}

function describeCarriers(ids: readonly number[]): string {
  if (ids.length === 0) return 'No recorded request in scope holds this address.';
  const named = ids.slice(0, NAMED_CARRIERS).map((id) => `#${id}`);
  return `Sent in ${named.join(', ')}${ids.length > named.length ? ` and ${ids.length - named.length} more` : ''}.`;
}

export const planCreateCallback: Planner<'create_callback'> = (_, { requireListener }) => ({
  summary: `Make a callback address on ${requireListener()}. Nothing is sent to the target.`,
});

export const createCallback: Handler<'create_callback'> = async ({ label = '' }, { callbackMaker }) => {
  const { id, url } = await callbackMaker.create(label);
  return `${url}\nSend it to the target, then call poll_callbacks with id=${id}. A path or query may be appended.`;
};

export const pollCallbacks: Handler<'poll_callbacks'> = async (
  { id, wait_seconds = 0, offset = 0, max_tokens = RESULT_TOKENS },
  { callbacks },
) => {
  if (!id && wait_seconds > 0) throw new Error('Give the id of the callback to wait for.');
  const failure = await callbacks.refresh(id ? { id, seen: offset, ms: wait_seconds * 1000 } : undefined);
  const warning = failure === undefined ? [] : [`Newer requests may be missing: ${failure}`];
  if (!id) {
    const lines = pageOf(await callbacks.list(), offset, describeCallback);
    return [...warning, lines.join('\n') || 'No callbacks. create_callback makes one.'].join('\n');
  }

  const { interactions, carriers, ...row } = await callbacks.require(id);
  const budget = Math.max(max_tokens - FRAME_TOKENS, max_tokens / 2);
  const told = interactions.slice(offset).map(({ at, from, request }, index) => {
    const text = [
      `\nRequest ${offset + index + 1}, at ${new Date(at).toISOString()} from ${from}`,
      `${request.method} ${request.url}`,
      ...request.headers.map(headerLine),
      ...(request.size > 0 ? ['', request.text() ?? describeBinary(request)] : []),
      ...(request.incomplete ? [`[Body incomplete: ${request.incomplete}.]`] : []),
    ].join('\n');
    const kept = shortenTo(text, budget);
    return kept === text ? text : `${kept}\n[Cut. Raise max_tokens.]`;
  });
  const shown = fitLines(told, budget);
  const more =
    shown.length < told.length ? [`[${told.length - shown.length} more: offset=${offset + shown.length}]`] : [];
  return [...warning, describeCallback(row), describeCarriers(carriers), ...shown, ...more].join('\n');
};
