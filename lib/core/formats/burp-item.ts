import { type Body, type Bytes, headerValue, type HttpResponse, type NewExchange } from '../exchange.ts';
import { readBurpTime } from './burp-time.ts';
import { decompress, parseHead, type RawMessage, unframe } from './raw-http.ts';
import { cannotHaveBody, protocolName, type Reading, webUrl } from './reading.ts';

/** An `item`'s child elements, by name. */
export type BurpItem = ReadonlyMap<string, { text: string; isBase64: boolean }>;

const encoder = new TextEncoder();

function textOf(item: BurpItem, name: string): string {
  return item.get(name)?.text.trim() ?? '';
}

function bytesOf(item: BurpItem, name: string): Bytes {
  const { text = '', isBase64 } = item.get(name) ?? {};
  try {
    return isBase64 ? Uint8Array.fromBase64(text) : encoder.encode(text.trimStart());
  } catch {
    throw new Error(`its ${name} is not valid Base64`);
  }
}

function bodyOf(item: BurpItem, name: string, message: RawMessage): Body {
  const body = unframe(message);
  const { length } = body.bytes;
  const declared = Number(headerValue(message.headers, 'content-length'));
  const field = item.get(name);
  if (field && !field.isBase64 && length > 0 && field.text.includes('\uFFFD')) {
    return { ...body, incomplete: 'bytes that are not UTF-8 were lost; save the items with Base64 ticked' };
  }
  const isShort = !body.incomplete && length < declared;
  return isShort ? { ...body, incomplete: `the file holds ${length} of the ${declared} bytes announced` } : body;
}

async function readResponse(item: BurpItem, method: string): Promise<HttpResponse | undefined> {
  let message = parseHead(bytesOf(item, 'response'));
  if (message.startLine === '') return undefined;
  while (/^\S+ 1(?!01)\d\d/.test(message.startLine) && message.rest.length > 0) message = parseHead(message.rest);
  const [, version = '', code, statusText = ''] = /^(HTTP\/\S+) +(\d{3})\b ?(.*)/i.exec(message.startLine) ?? [];
  if (!code) throw new Error('its response has no HTTP status line');
  const { headers, rest } = message;
  const status = Number(code);
  const isBodiless = cannotHaveBody(method, status) && rest.length === 0;
  const body = isBodiless ? { bytes: rest } : await decompress(bodyOf(item, 'response', message), headers);
  return { status, statusText, protocol: protocolName(version), headers, body };
}

/** The request line has the target as it was sent. `host`, `port` and `protocol` say where it went. */
function urlOf(item: BurpItem, target: string): string {
  const [protocol, host, port] = [textOf(item, 'protocol'), textOf(item, 'host'), textOf(item, 'port')];
  if (!protocol || !host || !port || !target.startsWith('/')) return webUrl(textOf(item, 'url'));
  return webUrl(`${protocol}://${/^[\da-f]*:/i.test(host) ? `[${host}]` : host}:${port}${target}`);
}

export async function readBurpItem(item: BurpItem): Promise<Reading> {
  const sent = parseHead(bytesOf(item, 'request'));
  const [, method, target = ''] = /^(\S+) ([^\r]+)$/.exec(sent.startLine.replace(/ HTTP\/[\d.]+$/i, '')) ?? [];
  if (!method) throw new Error('it has no HTTP request line');
  // As in recorded traffic, a compressed request stays as it was sent, so that it can be replayed.
  const request = { method, url: urlOf(item, target), headers: sent.headers, body: bodyOf(item, 'request', sent) };
  const response = await readResponse(item, method);
  const { time, doubt } = readBurpTime(textOf(item, 'time'), headerValue(response?.headers ?? [], 'date'));
  const doubts = doubt ? [doubt] : [];
  const exchange: NewExchange = {
    startedAt: time,
    durationMs: 0,
    source: 'import',
    resourceType: 'other',
    request,
    ...(response ? { response } : { error: 'The file holds no response.' }),
    ...(doubt && { remarks: doubts }),
  };
  const comment = textOf(item, 'comment');
  return { exchange, doubts, ...(comment && { annotation: { comment } }) };
}
