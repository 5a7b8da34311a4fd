import { looksRandom } from '../../secrets/randomness.ts';
import { cookieFields } from '../../site-map/fields.ts';
import { type Check, mark } from '../check.ts';
import { CSRF_NAME } from '../reading/cookies.ts';
import type { Tag } from '../reading/markup.ts';
import { type Form, isPasswordField } from '../reading/outline.ts';
import type { View } from '../reading/view.ts';
import { otherPage, routeOf } from '../retest.ts';
import { actionOf, isScripted, methodOf } from './forms.ts';

/** Forging one of these gains an attacker next to nothing. */
const HARMLESS =
  /search|filter|(?:log|sign)[-_]?(?:in|on|out|off|up)|register|language|locale|theme|consent|newsletter|subscribe|contact|forgot/i;
const SEARCH_FIELD = /^(?:q|s|query|search|keywords?|term|filter)$/i;
const CHANGES =
  /delete|remove|destroy|cancel|revoke|disable|enable|activate|approve|reject|transfer|pay|buy|checkout|reset|promote|grant|follow|publish|save|update|add(?!r)|create/i;

function sameSiteSettings(view: View): (string | undefined)[] {
  return view.sentSessionCookies.map(({ name }) => view.memory.cookies.sameSite(view.url.hostname, name));
}

function isRestricted(setting: string | undefined): boolean {
  return setting === 'lax' || setting === 'strict';
}

/** An attacker cannot supply a token, any other unguessable value, or the user's present password. */
function isUnguessable(field: Tag): boolean {
  const { name = '', type = '', value = '' } = field.attributes;
  if (isPasswordField(field)) return /current|old|existing/i.test(name + field.attributes.autocomplete);
  return CSRF_NAME.test(name) || /token|captcha/i.test(name) || (type.toLowerCase() === 'hidden' && looksRandom(value));
}

/** Some applications draw plain links as POST buttons. With nothing to fill in, a form must name a change. */
function mayChangeState({ fields }: Form, action: URL): boolean {
  const isButton = ({ name, attributes: { type = '' } }: Tag): boolean =>
    name === 'button' || /^(?:hidden|submit|image)$/i.test(type);
  if (!fields.every(isButton)) return true;
  const words = fields.flatMap(({ attributes: { name = '', value = '' } }) => [
    name,
    /^\w{1,30}$/.test(value) ? value : '',
  ]);
  return CHANGES.test([action.pathname, action.search, ...words].join(' '));
}

function isForgeable(form: Form, view: View): boolean {
  const action = actionOf(form, view);
  if (methodOf(form) !== 'post' || action?.origin !== view.url.origin || isScripted(form)) return false;
  if (!mayChangeState(form, action)) return false;
  const { id, role, name } = form.tag.attributes;
  if (HARMLESS.test([action.pathname, action.search, id, role, name].join(' ')) || CSRF_NAME.test(action.search))
    return false;
  const isSignIn =
    form.fields.filter(isPasswordField).length === 1 &&
    !form.fields.some(({ attributes }) => /new/i.test(attributes.name ?? ''));
  return (
    !isSignIn && !form.fields.some((field) => isUnguessable(field) || SEARCH_FIELD.test(field.attributes.name ?? ''))
  );
}

/** A page that gives its scripts a token adds it to forms as they are sent. */
function scriptsHoldToken({ outline, content, request }: View): boolean {
  return (
    outline.metas.some(({ attributes }) => CSRF_NAME.test(attributes.name ?? '')) ||
    cookieFields(request.headers).some(({ name }) => /[cx]srf/i.test(name)) ||
    outline.code.some(([start, end]) => /[cx]srf[-_]?(?:token|header)/i.test(content.text.slice(start, end)))
  );
}

function unprotectedForms(view: View): Form[] {
  const forms = view.outline.forms.filter((form) => isForgeable(form, view));
  return forms.length === 0 || scriptsHoldToken(view) ? [] : forms;
}

export const formNoCsrfToken: Check = {
  id: 'form-no-csrf-token',
  title: 'Form without protection against request forgery',
  severity: 'medium',
  confidence: 'tentative',
  cwe: 352,
  description:
    "A form that a signed-in user posts has no anti-forgery token, and the session cookie is not restricted by SameSite. Unless the server checks the Origin or Sec-Fetch-Site header, which this check does not test, another site can submit the form in the user's name.",
  steps: [
    'Sign in, and open the page in the evidence.',
    'Note that the highlighted form has no token.',
    'To confirm, submit a copy of the form from another site in a browser that does not default to SameSite=Lax.',
  ],
  remedy:
    'Require a token that is tied to the session, or refuse requests whose Origin or Sec-Fetch-Site header shows another site. Set the session cookie with SameSite=Lax or Strict as well.',
  applies: (view) => view.isPage && view.outline.forms.length > 0 && view.sentSessionCookies.length > 0,
  find(view) {
    const settings = sameSiteSettings(view);
    // One restricted cookie may be the one that counts, and one that was never seen being set proves nothing.
    if (settings.some(isRestricted) || settings.every((setting) => setting === undefined)) return [];
    return unprotectedForms(view).map(({ tag }) => ({
      ...(!settings.includes('none') && { severity: 'low' }),
      highlights: mark('response.body', tag.source),
    }));
  },
  doubt(original, fresh) {
    const reason = otherPage(original, fresh);
    if (reason) return reason;
    const routes = new Set(fresh.outline.forms.map((form) => routeOf(actionOf(form, fresh)?.href ?? '')));
    if (!unprotectedForms(original).every((form) => routes.has(routeOf(actionOf(form, original)?.href ?? ''))))
      return 'The page no longer shows that form.';
    if (unprotectedForms(fresh).length === 0 || sameSiteSettings(fresh).some(isRestricted)) return undefined;
    return 'The form still has no token, and how the session cookie is set was not seen. Sign in afresh while recording.';
  },
};
