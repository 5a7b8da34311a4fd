import type { Annotation, HttpRequest } from '../core/exchange.ts';
import { MAX_ATTACHMENTS } from '../protocol/sessions.ts';
import { formatCount, formatNumber } from './format.ts';
import { showTab } from './navigation.ts';
import type { FormFields } from './rules-form.ts';
import { attempt, reportFailure } from './toast.ts';
import { copyText } from './windows.ts';
import { worker } from './worker.ts';

export function sendToSidescope(ids: readonly number[]): void {
  if (ids.length > MAX_ATTACHMENTS) {
    const instead = 'Select fewer, or give the agent the query';
    return reportFailure(
      `A message can carry ${MAX_ATTACHMENTS} exchanges, not ${formatNumber(ids.length)}. ${instead}.`,
    );
  }
  attempt(
    worker.attach(ids.map((id) => ({ kind: 'exchange', id }))).then(() => showTab('Chat')),
    `Attached ${nameExchanges(ids)} to your next message.`,
  );
}

export function nameExchanges(ids: readonly number[]): string {
  return ids.length === 1 ? `#${ids[0]}` : formatCount(ids.length, 'exchange');
}

/** Menu items that copy a request, with its real values. */
export function copyItems(read: () => Promise<HttpRequest>): Record<string, () => void> {
  const copyAs = async (format: 'url' | 'curl' | 'fetch' | 'raw'): Promise<void> => {
    const [request, { formatRequest }] = await Promise.all([read(), import('../core/editor/format-request.ts')]);
    await copyText(format === 'url' ? request.url : formatRequest(request, format));
  };
  return {
    'Copy URL': () => attempt(copyAs('url'), 'Copied the URL.'),
    'Copy as curl': () => attempt(copyAs('curl'), 'Copied as curl, with its real credentials.'),
    'Copy as fetch': () => attempt(copyAs('fetch'), 'Copied as fetch, with its real credentials.'),
    'Copy as raw HTTP': () => attempt(copyAs('raw'), 'Copied as raw HTTP, with its real credentials.'),
  };
}

/** For one exchange a blank field clears what it had. For several, whose notes are not shown, it changes nothing. */
export function readAnnotation(field: FormFields, count: number): Annotation {
  const [comment, status] = [field('comment').trim(), field('status').trim()];
  const tags = [
    ...new Set(
      field('tags')
        .split(',')
        .map((tag) => tag.trim())
        .filter(Boolean),
    ),
  ];
  if (count === 1) return { comment, tags, status };
  return { ...(comment && { comment }), ...(tags.length > 0 && { tags }), ...(status && { status }) };
}
