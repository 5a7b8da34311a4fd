import { bodyText } from '../../../lib/core/body-text.ts';
import { type Exchange, mediaType, type Message, type StreamMessage } from '../../../lib/core/exchange.ts';
import type { Lens } from '../../../lib/core/lens.ts';
import type { Query, TextField } from '../../../lib/core/query/query.ts';

export interface Stored {
  exchange: Exchange;
  messages: StreamMessage[];
}

export const CLEAR_LENS: Lens = {
  revision: 0,
  url: (url) => url,
  headers: (headers) => [...headers],
  body: bodyText,
  text: (text) => text,
};

function texts({ exchange, messages }: Stored, field: TextField, lens: Lens): (string | undefined)[] {
  const { request, response, annotation = {} } = exchange;
  const head = (side?: Message) =>
    side &&
    lens
      .headers(side.headers)
      .map((header) => header.join(': '))
      .join('\n');
  const body = (side?: Message) => side && lens.body(side);
  const masked = (...labels: (string | undefined)[]) => labels.map((label) => lens.text(label ?? ''));
  const url = lens.url(request.url);
  const [, , host, ...path] = (url.split('?')[0] ?? '').split('/');
  const headers = [head(request), head(response)];
  const bodies = [body(request), body(response), ...messages.map((sent) => body({ headers: [], body: sent.body }))];
  const tags = annotation.tags ?? [];
  return {
    url: [url],
    host: [host],
    path: [`/${path.join('/')}`],
    method: masked(request.method),
    status: [String(response?.status ?? 0)],
    type: masked(mediaType(response?.headers ?? []), exchange.resourceType),
    source: [exchange.source],
    identity: masked(exchange.identity),
    tag: masked(...tags),
    header: headers,
    body: bodies,
    'req.header': [head(request)],
    'res.header': [head(response)],
    'req.body': [body(request)],
    'res.body': [body(response)],
    anywhere: [url, ...headers, ...bodies, ...masked(request.method, annotation.comment, annotation.status, ...tags)],
  }[field];
}

/** The meaning of a query, with no index, cache or shortcut, and with the language's own regular expressions. */
export function referenceMatch(query: Query, stored: Stored, lens: Lens): boolean {
  const status = stored.exchange.response?.status ?? 0;
  switch (query.kind) {
    case 'and':
      return query.parts.every((part) => referenceMatch(part, stored, lens));
    case 'or':
      return query.parts.some((part) => referenceMatch(part, stored, lens));
    case 'not':
      return !referenceMatch(query.part, stored, lens);
    case 'status':
      return status >= query.min && status <= query.max;
    case 'since':
      return stored.exchange.startedAt >= query.time;
    default: {
      const { needle } = query;
      const source = 'literal' in needle ? RegExp.escape(needle.literal) : needle.pattern.source;
      const isNumber = /^\d+$/.test('literal' in needle ? needle.literal : source);
      const searched = (text) => (isNumber ? text.replaceAll(/\{\{secret:\d+\}\}/gi, '{{secret:}}') : text);
      return texts(stored, query.field, lens).some((text) => text && new RegExp(source, 'imu').test(searched(text)));
    }
  }
}
