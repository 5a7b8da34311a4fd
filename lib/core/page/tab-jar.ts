import { getDomain } from 'tldts';
import { Cookie, CookieJar } from 'tough-cookie';
import type { Site } from '../identities/stored.ts';
import type { HeldCookie } from './held.ts';

/** As a browser does: a cookie with no name is kept, and so is one for `localhost` or a `.test` site. */
const AS_A_BROWSER = { looseMode: true, allowSpecialUseDomain: true, rejectPublicSuffixes: true };

export function isSameSite(one: string, other: string): boolean {
  const siteOf = (url: string): string => {
    const { protocol = '', hostname = '' } = URL.parse(url) ?? {};
    return protocol + (getDomain(hostname, { allowPrivateDomains: true }) ?? hostname);
  };
  return siteOf(one) === siteOf(other);
}

/** The cookies of one fenced tab. The browser's own jar is never read or written. */
export class TabJar {
  readonly #jar = new CookieJar(undefined, AS_A_BROWSER);
  readonly #flagless = new WeakSet<Cookie>();

  constructor(sites: readonly Site[]) {
    for (const { origin, cookies } of sites) {
      for (const { name, value, path, expires } of cookies) {
        const cookie = new Cookie({ key: name, value, path, expires: expires ? new Date(expires) : 'Infinity' });
        cookie.secure = origin.startsWith('https:') || /^__(?:Secure|Host)-/.test(name);
        this.#flagless.add(cookie);
        this.#jar.setCookieSync(cookie, origin, { ignoreError: true });
      }
    }
  }

  set(line: string, url: string, by: 'server' | 'script'): void {
    this.#jar.setCookieSync(line, url, { http: by === 'server', ignoreError: true });
  }

  /** `context` is the strictest `SameSite` that the request satisfies. */
  header(url: string, context: 'strict' | 'lax' | 'none'): string {
    return this.#jar.getCookieStringSync(url, { sameSiteContext: context });
  }

  /** Those of an origin, whatever their path. */
  held(origin: string): HeldCookie[] {
    return this.#jar.getCookiesSync(origin, { allPaths: true }).map((cookie) => {
      const { key: name, value, httpOnly, secure, sameSite } = cookie;
      const expires = cookie.expiryTime();
      return {
        name,
        value,
        domain: `${cookie.hostOnly ? '' : '.'}${cookie.domain}`,
        path: cookie.path ?? '/',
        expires: Number.isFinite(expires) ? expires : undefined,
        flags: this.#flagless.has(cookie) ? undefined : { httpOnly, secure, sameSite },
      };
    });
  }
}
