import { exactText } from '../body-text.ts';
import { type Bytes, type Exchange, headerLine, headerValues, type HttpRequest } from '../exchange.ts';
import { withoutFraming } from '../request/edits.ts';

function bodyArguments(bytes: Bytes, original: HttpRequest | undefined): { body?: string; body_base64?: string } {
  const base64 = bytes.toBase64();
  if (base64 === original?.body.bytes.toBase64()) return {};
  const body = exactText(bytes);
  return body === undefined ? { body_base64: base64 } : { body };
}

/** The tool call that sends an editor's request. One that was opened from an exchange is a replay of that. */
export function callFor(
  request: HttpRequest,
  origin: Exchange | undefined,
): { tool: string; args: Record<string, unknown> } {
  const { method, url, headers } = request;
  const body = bodyArguments(request.body.bytes, origin?.request);
  if (!origin) return { tool: 'send_request', args: { method, url, headers: headers.map(headerLine), ...body } };
  const recorded = withoutFraming(origin.request).headers;
  const changed = headers.filter(
    ([name]) =>
      headerValues(headers, name).join('\n') !== headerValues(recorded, name).join('\n') ||
      headerValues(recorded, name).length === 0,
  );
  const removed = recorded.map(([name]) => name).filter((name) => headerValues(headers, name).length === 0);
  return {
    tool: 'replay_request',
    args: { id: origin.id, method, url, set_headers: changed.map(headerLine), remove_headers: removed, ...body },
  };
}
