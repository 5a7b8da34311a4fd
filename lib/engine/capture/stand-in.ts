import { boundedBody, textBody } from '../../core/body-text.ts';
import { type Body, EMPTY_BODY, joinBytes, mediaType, type NewExchange } from '../../core/exchange.ts';
import type { TabRequest } from '../../platform/wire/tab-requests.ts';
import { checkedUpload, missing } from './bodies.ts';

const RESOURCE_TYPES: Record<string, string> = {
  main_frame: 'document',
  sub_frame: 'document',
  xmlhttprequest: 'fetch',
};

/** A value that is not UTF-8 comes as its bytes. */
function formEncoded(value: string | ArrayBuffer): string {
  if (typeof value !== 'string') return new Uint8Array(value).toHex().toUpperCase().replace(/../g, '%$&');
  return new URLSearchParams([['', value]]).toString().slice(1);
}

function uploadOf({ upload, headers }: TabRequest): Body {
  if (upload?.raw) {
    const body = boundedBody(joinBytes(upload.raw.map(({ bytes }) => new Uint8Array(bytes ?? new ArrayBuffer()))));
    return upload.raw.every(({ bytes }) => bytes) ? body : { ...body, incomplete: 'the browser left out its files' };
  }
  if (upload?.error) return missing('the browser did not hand it over');
  if (!upload?.formData) return EMPTY_BODY;
  const fields = Object.entries(upload.formData).flatMap(([name, values]) =>
    values.map((value) => `${formEncoded(name)}=${formEncoded(value)}`),
  );
  const body = textBody(fields.join('&'));
  const fits = mediaType(headers) === 'application/x-www-form-urlencoded';
  return fits ? body : { ...body, incomplete: 'the browser gave only the fields of this form, not its bytes' };
}

/** An exchange that only `webRequest` has told of. `body` is that of its response. */
export function standInExchange(request: TabRequest, body: Body, remark: string): NewExchange {
  const { method, url, headers, response, startedAt, endedAt, type, error } = request;
  return {
    startedAt: Math.round(startedAt),
    durationMs: Math.round(endedAt - startedAt),
    source: 'browser',
    resourceType: RESOURCE_TYPES[type] ?? type,
    request: { method, url, headers, body: checkedUpload(uploadOf(request), headers) },
    response: response && { ...response, body },
    error,
    remarks: request.fromCache ? [remark, "It came from the browser's cache."] : [remark],
  };
}
