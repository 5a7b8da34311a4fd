import { type Cookie, parseSetCookie } from 'set-cookie-parser';
import { snakeCase } from '../../secrets/names.ts';
import { looksRandom } from '../../secrets/randomness.ts';

export interface SetCookie extends Cookie {
  /** The header's whole value. */
  line: string;
}

export const CSRF_NAME = /[cx]srf|forgery|authenticity|verification_?token|form_?(?:key|token)|sectok|nonce|crumb/i;

const HAS_STEM = /sess|sid|auth|token|jwt|remember|log(?:ged|in)|identity|aspnet|^dokuwiki$|i_like_git/i;
const SESSION_NAME =
  /sess(?:ion)?(?:_?(?:id|key|token))?(?:_|$)|aspsessionid|^s?sess|(?:^|_)(?:sid|o?auth|authn|authentication|authorization|jwt|remember|rememberme)(?:_|$)|aspxauth|(?:^|_)(?:access|refresh|id|auth|login|user|api|bearer)_?token|^(?:host_|secure_)?token$|logged_in|identity_application|asp_net_core_cookies|^keycloak_identity|^doku_wiki$|^i_like_git/;
/** Analytics, bot defences, load balancers, steps of a sign-in, and values that scripts are meant to read. */
const NOT_A_SESSION =
  /^(?:ga|gid|hj|pk|uet|ai|amp|mp|ajs|dd|sc|incap|visid|cf|optimizely|intercom|stripe|sbjs|ph)(?:_|$)|^keycloak_session|analytic|track|visit|consent|affinity|sticky|(?:^|_)(?:state|verifier|challenge|callback|redirect|return|url|expir[a-z]*|time[a-z]*|start|count|hint|check|lang|locale|theme|prefs?|email|name|username|public|sig|flash)(?:_|$)/;

/** Both the name and the value must say so: a preference or an analytics id is no session. */
export function isSessionCookie(name: string, value: string): boolean {
  if (value.length < 12 || name.length > 200 || !HAS_STEM.test(name) || CSRF_NAME.test(name)) return false;
  const words = snakeCase(name);
  return SESSION_NAME.test(words) && !NOT_A_SESSION.test(words) && looksRandom(value);
}

/** The cookies that these `Set-Cookie` values leave in the browser. The last word on each counts. */
export function cookiesSet(lines: readonly string[], now: number): SetCookie[] {
  const cookies = new Map<string, SetCookie>();
  for (const line of lines) {
    const [cookie] = parseSetCookie([line], { decodeValues: false, split: false });
    if (cookie) cookies.set(`${cookie.name};${cookie.domain};${cookie.path}`, { ...cookie, line });
  }
  return [...cookies.values()].filter(({ value, maxAge, expires }) => {
    const isDeleted = maxAge === undefined ? expires !== undefined && expires.getTime() <= now : maxAge <= 0;
    return value !== '' && !isDeleted;
  });
}

const MAX_REMEMBERED = 5000;

/** A request does not say how its cookies were set, so that is remembered from earlier responses. */
export class CookieMemory {
  readonly #sameSite = new Map<string, string>();

  learn(hostname: string, { name, domain, sameSite = '' }: SetCookie): void {
    if (this.#sameSite.size >= MAX_REMEMBERED) this.#sameSite.clear();
    this.#sameSite.set(`${name};${domain?.replace(/^\./, '').toLowerCase() ?? hostname}`, sameSite.toLowerCase());
  }

  /** In lower case. It is empty if the cookie had no such attribute, and `undefined` if it was never seen being set. */
  sameSite(hostname: string, name: string): string | undefined {
    const labels = hostname.split('.').slice(-10);
    return labels
      .map((_, index) => this.#sameSite.get(`${name};${labels.slice(index).join('.')}`))
      .find((value) => value !== undefined);
  }
}
