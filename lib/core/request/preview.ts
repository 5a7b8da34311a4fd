import { sha256 } from '@noble/hashes/sha2.js';
import type { Change, RequestPreview } from '../approval.ts';
import { isUtf8 } from '../body-text.ts';
import type { Header, HttpRequest } from '../exchange.ts';
import type { Lens } from '../lens.ts';
import { withoutFraming } from './edits.ts';

/** Text is shown whatever type it claims to be, or a label could hide it from the tester. */
function shownBody(request: HttpRequest, lens: Lens): string {
  const { body } = request;
  const text = lens.body(request) ?? (isUtf8(body.bytes) ? lens.text(new TextDecoder().decode(body.bytes)) : undefined);
  return text ?? `${body.bytes.length} binary bytes, sha256 ${sha256(body.bytes).toHex()}`;
}

function byName(headers: readonly Header[]): Map<string, Header> {
  return new Map(headers.map((header) => [header[0].toLowerCase(), header]));
}

export function headerChanges(before: readonly Header[], after: readonly Header[]): Change[] {
  const [old, fresh] = [byName(before), byName(after)];
  return [...new Map([...old, ...fresh])]
    .map(([key, [name]]) => ({ part: name, before: old.get(key)?.[1], after: fresh.get(key)?.[1] }))
    .filter((change) => change.before !== change.after);
}

/** What an approval card shows of a request, and how it differs from the one that it replays. */
export function previewRequest(
  request: HttpRequest,
  original: { id: number; request: HttpRequest } | undefined,
  lens: Lens,
): RequestPreview {
  const shown = {
    method: request.method,
    url: lens.url(request.url),
    headers: lens.headers(request.headers),
    body: shownBody(request, lens),
  };
  if (!original) return { ...shown, changes: [] };
  const before = withoutFraming(original.request);
  const changes = [
    { part: 'Method', before: before.method, after: shown.method },
    { part: 'URL', before: lens.url(before.url), after: shown.url },
    ...headerChanges(lens.headers(before.headers), shown.headers),
    { part: 'Body', before: shownBody(before, lens), after: shown.body },
  ];
  return { ...shown, originalId: original.id, changes: changes.filter((change) => change.before !== change.after) };
}
