import { fromByteString, toByteString } from '../body-text.ts';
import { type Bytes, type Exchange, type Header, headerValues, type HttpRequest } from '../exchange.ts';
import type { Lens } from '../lens.ts';
import { withoutFraming } from '../request/edits.ts';
import { type Swap, swapInBody } from '../request/swap.ts';
import { exactText } from './body-notation.ts';

const CONTEXT_BYTES = 200;

const asLines = (headers: readonly Header[]): string[] => headers.map(([name, value]) => `${name}: ${value}`);

/** One stretch of text that was changed, with the plain text around it that tells it from others like it. */
function swapBetween(before: string, after: string): Swap | undefined {
  let [start, end] = [0, 0];
  while (start < before.length && before[start] === after[start]) start++;
  while (start + end < Math.min(before.length, after.length) && before.at(-1 - end) === after.at(-1 - end)) end++;
  const lead = /[ -~]*$/.exec(before.slice(Math.max(0, start - CONTEXT_BYTES), start))?.[0] ?? '';
  const trail = /^[ -~]*/.exec(before.slice(before.length - end).slice(0, CONTEXT_BYTES))?.[0] ?? '';
  const [find, replace] = [before, after].map((text) =>
    exactText(fromByteString(lead + text.slice(start, text.length - end) + trail)),
  );
  return find && replace !== undefined ? { find, replace } : undefined;
}

/** The tools take text. A body that is not text goes as the recorded bytes, with at most a swap that gives exactly these. */
function bodyArguments(
  bytes: Bytes,
  url: string,
  original: HttpRequest | undefined,
  lens: Lens,
): { body?: string } | Swap {
  const [before, after] = [original && toByteString(original.body.bytes), toByteString(bytes)];
  if (before === after) return {};
  const body = exactText(bytes);
  if (body !== undefined) return { body };
  const swap = before === undefined ? undefined : swapBetween(before, after);
  const swapped = original && swap && !url.includes(swap.find) ? swapInBody(original, lens, swap) : undefined;
  if (swap && swapped && toByteString(swapped.bytes) === after) return swap;
  throw new Error(
    'Not sent: a body that is not UTF-8 can be sent only as it was recorded, or with one stretch of its text changed.',
  );
}

/** The tool call that sends an editor's request. One that was opened from an exchange is a replay of that. */
export function callFor(
  request: HttpRequest,
  origin: Exchange | undefined,
  lens: Lens,
): { tool: string; args: Record<string, unknown> } {
  const { method, url, headers } = request;
  const body = bodyArguments(request.body.bytes, url, origin?.request, lens);
  if (!origin) return { tool: 'send_request', args: { method, url, headers: asLines(headers), ...body } };
  const recorded = withoutFraming(origin.request).headers;
  const changed = headers.filter(
    ([name]) =>
      headerValues(headers, name).join('\n') !== headerValues(recorded, name).join('\n') ||
      headerValues(recorded, name).length === 0,
  );
  const removed = recorded.map(([name]) => name).filter((name) => headerValues(headers, name).length === 0);
  return {
    tool: 'replay_request',
    args: { id: origin.id, method, url, set_headers: asLines(changed), remove_headers: removed, ...body },
  };
}
