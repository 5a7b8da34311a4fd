import type { Exchange } from '../exchange.ts';
import { isSignInUrl } from '../identities/turns.ts';
import { redirectTarget } from '../request/redirects.ts';
import { contentOf, dataOf } from './content.ts';

const SIGN_IN =
  /\b(?:sign|log)[ -]?(?:in|on)\b|unauthenticated|not (?:authenticated|(?:signed|logged) in)|authentication (?:required|failed)|(?:session|token) (?:has |is )?(?:expired|invalid)|(?:invalid|missing|expired) (?:session|token)/i;
const DENIAL =
  /(?:access|permission) denied|forbidden|unauthori[sz]ed|not (?:allowed|authori[sz]ed|permitted|found|yours)|(?:no|n[o']t have|insufficient) (?:the )?(?:permission|access|rights|privileges)|no such |does ?n[o']t exist|(?:admins?|administrators|staff) only/i;
/** Above this many pieces of data, a page is about something else than its mention of a refusal. */
const FEW_FACTS = 6;

export interface Refusal {
  /** A `failure` says nothing of who may have the thing. */
  kind: 'sign-in' | 'denial' | 'redirect' | 'failure';
  /** Finishes "it got …". */
  words: string;
}

/** How an answer declines to give what was asked for, if it does. */
export function refusalIn({ request, response }: Exchange): Refusal | undefined {
  if (!response) return { kind: 'failure', words: 'no response' };
  const { status } = response;
  if (status >= 500 || [304, 408, 429].includes(status)) return { kind: 'failure', words: `a ${status}` };
  if (status === 401) return { kind: 'sign-in', words: 'a 401' };

  const content = contentOf(response);
  const target =
    redirectTarget(request.url, response)?.href ?? URL.parse(content.forwardsTo ?? '//', request.url)?.href;
  if (target !== undefined) {
    return isSignInUrl(target)
      ? { kind: 'sign-in', words: 'a redirect to the sign-in page' }
      : { kind: 'redirect', words: 'a redirect' };
  }

  const data = dataOf(content).map(([, { text }]) => text);
  const isShort = data.length <= FEW_FACTS;
  const headings = (content.headings ?? []).slice(0, 4).filter((text) => text.length < 200);
  const said =
    isShort && content.kind !== 'json' ? [...headings, ...data.filter((text) => text.length < 200)] : headings;
  const says = (pattern: RegExp): boolean => said.some((text) => pattern.test(text));
  if (content.asksPassword && (says(SIGN_IN) || (isShort && !says(/password|settings|account|profile/i))))
    return { kind: 'sign-in', words: `a sign-in page with a ${status}` };

  const words = status >= 400 ? `a ${status}` : `an error message with a ${status}`;
  if (says(SIGN_IN) && (data.length <= 3 || content.isError)) return { kind: 'sign-in', words };
  if (status >= 400) return { kind: [403, 404, 410].includes(status) || says(DENIAL) ? 'denial' : 'failure', words };
  return content.isError || says(DENIAL) ? { kind: 'denial', words } : undefined;
}

/** Whether two answers are the same but for what changes by itself. */
export function answersAlike({ response: one }: Exchange, { response: other }: Exchange): boolean {
  if (!one || !other || one.status !== other.status) return false;
  const [a, b] = [contentOf(one).facts, contentOf(other).facts];
  const common = a.keys().filter((key) => b.has(key));
  return common.toArray().length >= 0.9 * Math.max(a.size, b.size);
}
