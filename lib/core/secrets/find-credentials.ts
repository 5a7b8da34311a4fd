import { base64Text, decodeForm, decodePercent } from './escapes.ts';
import type { Findings } from './finding.ts';
import type { Span } from './handle.ts';
import { type Kind, kindOfName } from './names.ts';
import { authorizationPair, cookiePairs, formPairs } from './pairs.ts';
import { isOrdinary } from './randomness.ts';

function cookieKind(name: string, value: string): Kind | undefined {
  const kind = kindOfName(name);
  if (kind === 'password' || kind === 'token') return kind;
  if (kind === 'likely') return 'token';
  return value === '' || isOrdinary(decodePercent(value)) ? undefined : 'possible';
}

/** Any cookie may be the session, so only a plainly ordinary value under an ordinary name is left. */
export function findInCookies(found: Findings, text: string, span: Span, header: 'cookie' | 'set-cookie'): void {
  for (const { name, start, end } of cookiePairs(text, span)) {
    const value = text.slice(start, end);
    const kind = cookieKind(name, value);
    const isDeletion = header === 'set-cookie' && value === 'deleted';
    if (kind && !isDeletion) found.offer({ start, end, value, kind, label: `cookie ${name}` }, 'token');
    if (header === 'set-cookie' || found.full) return;
  }
}

export function findInAuthorization(found: Findings, text: string, span: Span): void {
  const { name, start, end } = authorizationPair(text, span);
  const value = text.slice(start, end);
  const label = name === 'bearer' ? 'bearer token' : 'header authorization';
  const offered = found.offer({
    start,
    end,
    value,
    kind: 'token',
    label,
    doubtful: /^(?:\$\{|\{\{|<\w+>$|\W+$)/.test(value),
  });
  if (!offered || name !== 'basic') return;
  const [user = '', ...password] = (base64Text(value) ?? '').split(':');
  found.offer({ start, end: start, value: password.join(':'), kind: 'password', label: 'Basic password' });
  found.offer({ start, end: start, value: user, kind: 'possible', label: 'Basic user' });
}

/** In a query or a form, a `code` that is not plainly ordinary is taken for OAuth's. */
export function parameterKind(kind: Kind): Kind {
  return kind === 'code' ? 'likely' : kind;
}

export function findInForm(found: Findings, text: string, span: Span): void {
  for (const pair of formPairs(text, span)) {
    const name = decodeForm(pair.name);
    const kind = kindOfName(name);
    if (!kind) continue;
    const { start, end } = pair;
    found.offer({
      start,
      end,
      value: decodeForm(text.slice(start, end)),
      kind: parameterKind(kind),
      label: `field ${name}`,
    });
    if (found.full) return;
  }
}
