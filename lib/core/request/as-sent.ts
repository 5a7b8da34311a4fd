import { type Header, headerValue, type HttpRequest, type HttpResponse } from '../exchange.ts';
import { headerChanges } from './preview.ts';

/** The record of a request as it really left, with remarks on where that differs from what was asked for. */
export function asSent(
  request: HttpRequest,
  reported: readonly Header[] | undefined,
  response: HttpResponse | undefined,
): { request: HttpRequest; remarks: string[] } {
  if (!reported) return { request, remarks: ['The browser reported no headers sent. These are the ones asked for.'] };

  // The browser writes these after it has reported the rest.
  const { length } = request.body.bytes;
  const framing: Header[] = [['Host', new URL(request.url).host]];
  if (length > 0 || request.method === 'POST' || request.method === 'PUT')
    framing.push(['Content-Length', String(length)]);
  const isHttp1 = request.url.startsWith('http:') || response?.protocol.startsWith('http/1');
  if (isHttp1) framing.push(['Connection', 'keep-alive']);
  framing.push(['Pragma', 'no-cache'], ['Cache-Control', 'no-cache']);
  const kept = reported.filter(([name]) => isHttp1 || name.toLowerCase() !== 'connection');
  const headers = [...framing.filter(([name]) => headerValue(kept, name) === undefined), ...kept];

  const changes = headerChanges(request.headers, headers).filter(
    ({ part }) => !/^(?:host|content-length)$/i.test(part),
  );
  const named = (verb: string, parts: readonly { part: string }[]): string[] =>
    parts.length > 0 ? [`The browser ${verb} ${parts.map(({ part }) => part).join(', ')}.`] : [];
  const { added = [], changed = [] } = Object.groupBy(changes, ({ before }) =>
    before === undefined ? 'added' : 'changed',
  );
  return {
    request: { ...request, headers },
    remarks: [
      ...named('added', added),
      ...named('changed or dropped', changed),
      ...(response?.status === 421
        ? ['After a 421 the browser tries once more by itself, so the target got this twice.']
        : []),
    ],
  };
}
