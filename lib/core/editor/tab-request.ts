import { headerText, type HttpRequest } from '../exchange.ts';
import { withoutFraming } from '../request/edits.ts';
import { parseHeaderLine } from '../request/order.ts';
import { overridesHost } from '../request/sendable.ts';
import type { TabRequest } from '../workbench-api.ts';
import { notationFor } from './body-notation.ts';

export const BLANK_REQUEST: TabRequest = {
  method: 'GET',
  url: '',
  headers: '',
  body: new Uint8Array(),
  notation: 'text',
};

/** Without the headers that each sending writes afresh. A Host that names another site is part of the test, and stays. */
export function portable(request: HttpRequest): HttpRequest {
  const { headers } = withoutFraming(request);
  const keepsHost = URL.canParse(request.url) && overridesHost(request);
  const host = keepsHost ? request.headers.filter(([name]) => name.toLowerCase() === 'host') : [];
  return { ...request, headers: [...host, ...headers] };
}

export function toTabRequest(request: HttpRequest): TabRequest {
  const { method, url, headers, body } = portable(request);
  return { method, url, headers: headerText(headers), body: body.bytes, notation: notationFor(body.bytes) };
}

export function fromTabRequest({ method, url, headers, body }: TabRequest): HttpRequest {
  const lines = headers.split(/\r?\n/).filter((line) => line.trim() !== '');
  return { method: method.trim(), url: url.trim(), headers: lines.map(parseHeaderLine), body: { bytes: body } };
}
