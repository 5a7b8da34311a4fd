import { refusalIn } from '../access/refusal.ts';
import { riskOfUrl } from '../crawl/url-risk.ts';
import { headerValue } from '../exchange.ts';
import { csrfTokensIn } from '../identities/handed-out.ts';
import { redirectTarget } from '../request/redirects.ts';
import type { RequestEdits } from '../request/order.ts';
import { type Answer, pageOf } from './answer.ts';
import type { Probe } from './probe.ts';
import type { Target } from './target.ts';

/** When a form's page is loaded again for a new CSRF token. `as needed` is when the last answer brought none. */
export type Renewal = 'never' | 'as needed' | 'always';

/** What a gateway says when it is busy or restarting, whatever was asked. */
const PASSING = new Set([0, 429, 502, 503, 504]);

export function asksToSignIn(answer: Answer): boolean {
  return refusalIn(answer.exchange)?.kind === 'sign-in';
}

function handsOutToken(answer: Answer): boolean {
  const { exchange, text } = pageOf(answer);
  return exchange.response !== undefined && csrfTokensIn(exchange.response, text).length > 0;
}

/** Sends one target's request as its page would: with a token that is good, and on to where a write redirects. */
export class Sender {
  readonly probe: Probe;
  readonly target: Target;
  readonly recorded: Answer;
  renewal: Renewal;
  /** The answer to the latest probe. */
  last: Answer | undefined;
  #hasToken = false;

  constructor(probe: Probe, target: Target, recorded: Answer, renewal: Renewal) {
    this.probe = probe;
    this.target = target;
    this.recorded = recorded;
    this.renewal = renewal;
  }

  /** The page that made the request, if it may be loaded. */
  get referrer(): string | undefined {
    return this.#loadable(headerValue(this.recorded.exchange.request.headers, 'referer'));
  }

  async send(edits: RequestEdits = {}, options?: { forged?: boolean }): Promise<Answer> {
    const { probe, target } = this;
    let answer = await this.#sendOnce(edits, options);
    if (!target.writes && PASSING.has(answer.status)) answer = await this.#sendOnce(edits, options);
    if (!target.signsIn && !options?.forged && asksToSignIn(answer) && !asksToSignIn(this.recorded))
      await probe.requireSession(target);
    const inserted = (edits.insertions ?? []).flatMap(({ nameSuffix = '', value }) => [nameSuffix, value]);
    const values = [...inserted, ...(edits.setHeaders ?? []).flat()];
    this.last = { ...answer, sent: values.join(' ') };
    return this.last;
  }

  /** A plain GET by the same user. */
  load(url: string): Promise<Answer> {
    this.#hasToken = false;
    const { headers } = this.recorded.exchange.request;
    const removeHeaders = headers.map(([name]) => name).filter((name) => /^(?:content-.*|origin)$/i.test(name));
    return this.probe.send(this.target, { method: 'GET', url, body: '', removeHeaders });
  }

  async #sendOnce(edits: RequestEdits, options?: { forged?: boolean }): Promise<Answer> {
    const { probe, target, renewal } = this;
    if (target.signsIn) probe.forget(target);
    const formPage = this.referrer ?? this.#loadable(this.recorded.exchange.request.url.replace(/\?.*/s, ''));
    if (formPage && (renewal === 'always' || (renewal === 'as needed' && !this.#hasToken))) await this.load(formPage);

    const first = await probe.send(target, edits, options);
    const { request, response } = first.exchange;
    const follows = request.method !== 'GET' && first.status <= 303 && !target.signsIn && !options?.forged;
    const next = follows ? this.#loadable(redirectTarget(request.url, response)?.href) : undefined;
    const answer = next === undefined ? first : { ...first, landing: await this.load(next) };
    this.#hasToken = renewal === 'as needed' && handsOutToken(answer);
    return answer;
  }

  /** A redirect to anywhere else is never followed. */
  #loadable(written: string | undefined): string | undefined {
    const url = URL.parse(written ?? '');
    if (url?.origin !== new URL(this.recorded.exchange.request.url).origin) return undefined;
    const address = url.origin + url.pathname + url.search;
    const risk = riskOfUrl(address);
    return risk === undefined || (risk === 'changing' && this.target.writes) ? address : undefined;
  }
}
