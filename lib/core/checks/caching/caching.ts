import type { Content } from '../reading/content.ts';
import type { View } from '../reading/view.ts';

const OWN_THINGS =
  /(?:^|[/_.-])(?:me|my|self|whoami|accounts?|profile|user|userinfo|session|settings|orders?|billing|invoices?|statements?|inbox|dashboard|admin|private)(?:[/_.-]|$)/i;
const PERSONAL_FIELD =
  /"(?:(?:e-?mail|email_?address)"\s{0,9}:\s{0,9}"[^"@\s]{1,64}@|(?:phone|ssn|iban|dob|date_?of_?birth|card_?number|account_?number|balance|access_?token|api_?key)"\s{0,9}:\s{0,9}"?(?:[+(]|[\w-]{0,40}\d))/i;
const SIGN_OUT = /(?:href|action)=["'][^"'<>]{0,200}(?:log|sign)[-_]?(?:out|off)/i;

function personalField({ text }: Content): string | undefined {
  return PERSONAL_FIELD.exec(text)?.[0];
}

function signOutControl({ text }: Content): string | undefined {
  return SIGN_OUT.exec(text)?.[0];
}

/** A signed-in user asked for something of their own. Browsers send cookies for public things too, hence the path. */
export function isOwnResource(view: View): boolean {
  const { request, response, kind, url } = view;
  if (request.method !== 'GET' || response.status !== 200 || (kind !== 'json' && kind !== 'html')) return false;
  return OWN_THINGS.test(url.pathname) && view.hasAllHeaders && !view.isHostedFile && view.hasCredentials;
}

/** The text that shows the body to be one user's own. */
export function privateSign({ kind, content }: View): string | undefined {
  return content.once(kind === 'json' ? personalField : signOutControl);
}

/** Whether the headers invite a shared cache to give this response to other people. */
export function isShared(view: View): boolean {
  const control = view.headers('cache-control').join(',').toLowerCase();
  if (/private|no-store|no-cache/.test(control) || /cookie|authorization|\*/i.test(view.headers('vary').join())) {
    return false;
  }
  const sharedAge = /s-maxage=(\d+)/.exec(control)?.[1];
  if (sharedAge !== undefined) return Number(sharedAge) > 0;
  const age = /max-age=(\d+)/.exec(control)?.[1];
  if (control.includes('public')) return Number(age ?? 1) > 0;
  return Number(age) > 0 && view.requestHeader('authorization') === undefined;
}
