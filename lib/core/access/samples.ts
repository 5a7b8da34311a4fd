import { bodyText } from '../body-text.ts';
import { type Exchange, type ExchangeSummary, type HttpRequest, mediaType } from '../exchange.ts';
import { isSignInUrl, isSignOut, loginOf } from '../identities/turns.ts';
import { looksStateChanging, READ_METHODS } from '../request/routine.ts';
import { operationInBody, operationInFields } from '../site-map/operation.ts';
import { splitUrl, templateSegments } from '../site-map/template.ts';

const STATIC_USE = /^(?:script|stylesheet|font|image|media|manifest|websocket|eventsource|preflight|ping)$/;
const STATIC_TYPE = /javascript|css|font|^image\/|wasm|event-stream/;

/** Files of the site itself, and streams, which have no answer to compare. */
export function isStatic({ resourceType, mediaType: type, method }: ExchangeSummary): boolean {
  return STATIC_USE.test(resourceType) || STATIC_TYPE.test(type) || method === 'OPTIONS';
}

export function operationOf(request: HttpRequest): string {
  const { path, query } = splitUrl(request.url);
  return operationInBody(path, mediaType(request.headers), bodyText(request) ?? '') || operationInFields(path, query);
}

/** `GET /orders/{id}` */
export function routeOf(request: HttpRequest): string {
  const path = templateSegments(splitUrl(request.url).path).join('/');
  return `${request.method} /${path} ${operationOf(request)}`.trim();
}

/** A GraphQL query is a read whatever its method, and a link that deletes is a write. */
export function isWrite(request: HttpRequest): boolean {
  const operations = operationOf(request).split(' + ');
  const isQuery = request.method === 'POST' && operations.every((operation) => operation.startsWith('query '));
  return !(READ_METHODS.has(request.method) || isQuery) || looksStateChanging(request.url);
}

/** Sent as someone else, it would end their session or put another user's in their jar. */
export function changesUser(request: HttpRequest): boolean {
  const signsIn = !READ_METHODS.has(request.method) && isSignInUrl(request.url);
  return isSignOut(request) || signsIn || loginOf(request) !== undefined;
}

/** What a tool has sent may already be an attack, and so is no sample of rightful use. */
export function isBrowsed({ source }: Pick<Exchange, 'source'>): boolean {
  return source === 'browser' || source === 'import';
}
