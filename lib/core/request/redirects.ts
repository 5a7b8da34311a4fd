import { CookieJar } from 'tough-cookie';
import {
  EMPTY_BODY,
  type Header,
  headerValue,
  headerValues,
  type HttpRequest,
  type HttpResponse,
} from '../exchange.ts';

export const MAX_REDIRECTS = 5;

const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);
const SAFE_ELSEWHERE = /^(?:accept(?:-encoding|-language)?|user-agent)$/i;

export function redirectTarget(url: string, response: HttpResponse | undefined): URL | undefined {
  const location = response && REDIRECT_STATUSES.has(response.status) && headerValue(response.headers, 'location');
  return (location && URL.parse(location, url)) || undefined;
}

/** Builds each next hop as a browser would, with cookies kept apart from the tester's own. */
export class RedirectChain {
  readonly #first: HttpRequest;
  readonly #origin: string;
  readonly #jar = new CookieJar(undefined, { looseMode: true });
  /** Cookies of the first request that its origin has since set again or cleared. */
  readonly #replaced = new Set<string>();

  constructor(first: HttpRequest) {
    this.#first = first;
    this.#origin = new URL(first.url).origin;
  }

  next(previous: HttpRequest, response: HttpResponse, target: URL): HttpRequest {
    const from = new URL(previous.url).origin;
    for (const line of headerValues(response.headers, 'set-cookie')) {
      const cookie = this.#jar.setCookieSync(line, previous.url, { ignoreError: true });
      if (cookie && from === this.#origin) this.#replaced.add(cookie.key);
    }

    const { status } = response;
    const becomesGet = status === 303 ? previous.method !== 'HEAD' : status < 303 && previous.method === 'POST';
    if (!becomesGet && previous.body.bytes.length > 0 && target.origin !== from) {
      throw new Error('it would send the body again, to another origin');
    }
    const headers = this.#first.headers.filter(([name]) => {
      if (/^(?:cookie|content-length)$/i.test(name)) return false;
      if (/^content-/i.test(name)) return !becomesGet && previous.body.bytes.length > 0;
      return target.origin === this.#origin || SAFE_ELSEWHERE.test(name);
    });
    return {
      method: becomesGet ? 'GET' : previous.method,
      url: target.href,
      headers: [...headers, ...this.#cookieHeader(target)],
      body: becomesGet ? EMPTY_BODY : previous.body,
    };
  }

  #cookieHeader(target: URL): Header[] {
    const given = target.origin === this.#origin ? headerValue(this.#first.headers, 'cookie') : undefined;
    const kept = (given?.split(/;\s*/) ?? []).filter((pair) => !this.#replaced.has(pair.split('=', 1)[0] ?? ''));
    const value = [...kept, this.#jar.getCookieStringSync(target.href)].filter(Boolean).join('; ');
    return value === '' ? [] : [['Cookie', value]];
  }
}
