import type { Header, HttpResponse } from '../../core/exchange.ts';

export type ResponseHead = Omit<HttpResponse, 'body'>;

export function toHeaders(headers: readonly chrome.webRequest.HttpHeader[] = []): Header[] {
  // A value that is not UTF-8 comes as bytes.
  return headers.map(({ name, value, binaryValue }) => [
    name,
    value ?? new TextDecoder('latin1').decode(new Uint8Array(binaryValue ?? [])),
  ]);
}

export function toResponseHead(details: chrome.webRequest.OnHeadersReceivedDetails): ResponseHead {
  const [, version = '', statusText] = /^(\S+) \d+(?: (.*))?$/.exec(details.statusLine) ?? [];
  return {
    status: details.statusCode,
    statusText: statusText ?? '',
    // Every protocol is reported as HTTP/1.1 here, but only the real one has a reason phrase.
    protocol: statusText ? version.toLowerCase() : '',
    headers: toHeaders(details.responseHeaders),
  };
}
