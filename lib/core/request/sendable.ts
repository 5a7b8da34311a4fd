import { headerValue, type HttpRequest } from '../exchange.ts';

export const HTTP_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const FORBIDDEN_METHODS = new Set(['CONNECT', 'TRACE', 'TRACK']);
const UPPER_CASED_METHODS = new Set(['DELETE', 'GET', 'HEAD', 'OPTIONS', 'POST', 'PUT']);

function methodFault({ method, body }: HttpRequest): string | undefined {
  const upper = method.toUpperCase();
  if (!HTTP_TOKEN.test(method)) return `"${method.slice(0, 40)}" is not an HTTP method`;
  if (FORBIDDEN_METHODS.has(upper)) return `a browser cannot send ${upper}`;
  if (method !== upper && UPPER_CASED_METHODS.has(upper))
    return `the browser would change the method to ${upper}; write that`;
  if (body.bytes.length > 0 && (upper === 'GET' || upper === 'HEAD')) {
    return `a browser cannot send ${upper} with a body; change the method or give an empty body`;
  }
  return undefined;
}

/** Never quotes the URL's own text, which by now may hold a real credential in a spelling that masking misses. */
function urlFault(written: string): string | undefined {
  const url = new URL(written);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') return 'only http and https requests can be sent';
  if (url.username !== '' || url.password !== '')
    return 'a browser drops user-info from a URL; use an Authorization header';
  url.hash = '';
  const target = /^[^/]*\/\/[^/?#\\]*([^#]*)/.exec(written.trim())?.[1];
  if (target === undefined) return 'write the URL in full, starting with http:// or https://';
  const sent = url.href.slice(url.origin.length);
  if (sent === target || (sent === `/${target}` && url.pathname === '/')) return undefined;
  const path = target.split('?', 1)[0] ?? '';
  if (/\\|\/(?:\.|%2e){1,2}(?:\/|$)/i.test(path)) {
    return 'the browser would change the URL by resolving its dot segments or backslashes; try ..%2f or %5c';
  }
  return 'the browser would change the URL by percent-encoding it; encode spaces, quotes, <, >, {, } and non-ASCII yourself';
}

function headerFault({ headers, body, url }: HttpRequest, protocol: string): string | undefined {
  const seen = new Set<string>();
  for (const [name, value] of headers) {
    if (!HTTP_TOKEN.test(name)) return `"${name.slice(0, 40)}" is not a header name`;
    if (/[\0\r\n]/.test(value)) return `the ${name} header holds a line break or a NUL, which a browser cannot send`;
    if (seen.has(name.toLowerCase())) return `a browser cannot send ${name} twice; give it once in set_headers`;
    seen.add(name.toLowerCase());
  }
  if (seen.has('transfer-encoding')) return 'the browser chooses the Transfer-Encoding; leave that header out';
  const length = headerValue(headers, 'content-length');
  if (length !== undefined && length !== String(body.bytes.length)) {
    return 'the browser would correct the Content-Length; leave that header out';
  }
  if (overridesHost({ headers, url }) && url.startsWith('https:') && !protocol.startsWith('http/1')) {
    return 'the browser ignores a Host header over HTTP/2; replay an exchange that used HTTP/1.1';
  }
  return undefined;
}

export function overridesHost({ headers, url }: Pick<HttpRequest, 'headers' | 'url'>): boolean {
  const host = headerValue(headers, 'host');
  return host !== undefined && host.toLowerCase() !== new URL(url).host;
}

/**
 * The request with its URL as the browser spells it. Throws where the browser would send something else.
 * `protocol` is what the origin is known to speak, if anything.
 */
export function sendable(request: HttpRequest, protocol: string): HttpRequest {
  const { incomplete } = request.body;
  const fault =
    methodFault(request) ??
    urlFault(request.url) ??
    headerFault(request, protocol) ??
    (incomplete && `its body is incomplete (${incomplete}); give a new body`);
  if (fault) throw new Error(`Not sent: ${fault}.`);
  const url = new URL(request.url);
  url.hash = '';
  return { ...request, url: url.href };
}
