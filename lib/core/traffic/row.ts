import { type Body, type Exchange, type ExchangeSummary, mediaType, type Source } from '../exchange.ts';
import { decodeHeaders, type Part } from './part.ts';

/** The fields that many exchanges have in common. A segment stores each combination once. */
export interface Traits {
  source: Source;
  resourceType: string;
  method: string;
  mediaType: string;
  response?: { status: number; statusText: string; protocol: string };
  identity?: string;
  error?: string;
  remarks?: readonly string[];
  requestIncomplete?: string;
  responseIncomplete?: string;
}

/** An exchange without its headers and bodies. */
export interface Row {
  id: number;
  startedAt: number;
  durationMs: number;
  /** 0 for none. */
  parentId: number;
  size: number;
  url: string;
  traits: Traits;
  /** Part ids, in the order of `PART_KINDS`. */
  parts: readonly number[];
}

export function toRow(exchange: Exchange, parts: readonly number[]): Row {
  const { id, startedAt, durationMs, parentId = 0, request, response } = exchange;
  const traits: Traits = {
    source: exchange.source,
    resourceType: exchange.resourceType,
    method: request.method,
    mediaType: response ? mediaType(response.headers) : '',
    response: response && { status: response.status, statusText: response.statusText, protocol: response.protocol },
    identity: exchange.identity,
    error: exchange.error,
    remarks: exchange.remarks,
    requestIncomplete: request.body.incomplete,
    responseIncomplete: response?.body.incomplete,
  };
  return {
    id,
    startedAt,
    durationMs,
    parentId,
    size: response?.body.bytes.length ?? 0,
    url: request.url,
    traits,
    parts,
  };
}

/** The bytes are copied, since a view would keep, and send along, the whole stretch of the pack that was read. */
function toBody(part: Part | undefined, incomplete: string | undefined): Body {
  return { bytes: part?.bytes.slice() ?? new Uint8Array(), ...(incomplete !== undefined && { incomplete }) };
}

export function toExchange(row: Row, parts: readonly (Part | undefined)[]): Exchange {
  const { id, startedAt, durationMs, parentId, url, traits } = row;
  const { source, resourceType, method, response, identity, error, remarks } = traits;
  const [requestHeaders, requestBody, responseHeaders, responseBody] = parts;
  const exchange: Exchange = {
    id,
    startedAt,
    durationMs,
    source,
    resourceType,
    request: {
      method,
      url,
      headers: requestHeaders ? decodeHeaders(requestHeaders) : [],
      body: toBody(requestBody, traits.requestIncomplete),
    },
  };
  if (response) {
    const headers = responseHeaders ? decodeHeaders(responseHeaders) : [];
    exchange.response = { ...response, headers, body: toBody(responseBody, traits.responseIncomplete) };
  }
  if (error !== undefined) exchange.error = error;
  if (remarks !== undefined) exchange.remarks = remarks;
  if (parentId !== 0) exchange.parentId = parentId;
  if (identity !== undefined) exchange.identity = identity;
  return exchange;
}

export function toSummary({ id, startedAt, durationMs, size, url, traits }: Row): ExchangeSummary {
  const { source, resourceType, method, identity } = traits;
  const status = traits.response?.status ?? 0;
  const summary = {
    id,
    startedAt,
    durationMs,
    source,
    resourceType,
    method,
    url,
    status,
    mediaType: traits.mediaType,
    size,
  };
  return identity === undefined ? summary : { ...summary, identity };
}
