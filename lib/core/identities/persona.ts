import { bodyText } from '../body-text.ts';
import type { NewExchange } from '../exchange.ts';
import { snakeCase } from '../secrets/names.ts';
import { isRecord, parseJson } from '../select/json.ts';
import type { Persona } from './stored.ts';

const MOST_MARKS = 12;
const MAX_PROFILE_BYTES = 100_000;
const ABOUT_SELF = /\/(?:me|self|whoami|userinfo|user|profile|account|session|current[-_]?user)(?:\.json)?\/?$/i;
const NAME_KEY = /^(?:(?:preferred_)?user_?name|user|login|e_?mail|(?:full_?|display_?|nick_?)?name|sub)$/;
const ID_KEY = /^(?:(?:user_|account_|customer_)?id|uid|sub)$/;
const WRAPPER = /^(?:user|data|me|account|profile|viewer)$/;

const TOP = /admin|root|super ?user|^(?:site )?owner$|sysop/i;
const STAFF = /manager|staff|support|moderator|editor|operator|auditor|supervisor|doctor|teacher|^hr$/i;
const ORDINARY = /user|customer|member|client|guest|viewer|reader|student|patient|employee|basic|regular|low/i;

export function blankPersona(): Persona {
  return { names: [], ids: [] };
}

export function mergePersonas(...personas: readonly Persona[]): Persona {
  const all = (key: 'names' | 'ids'): string[] =>
    [...new Set(personas.flatMap((persona) => persona[key]))].slice(0, MOST_MARKS);
  return { names: all('names'), ids: all('ids'), role: personas.findLast(({ role }) => role)?.role };
}

export function personaNamed(name: string | undefined): Persona {
  return { names: name && name.length >= 3 && name.length <= 100 ? [name.toLowerCase()] : [], ids: [] };
}

/** From a token's claims, or an answer about the signed-in user. */
export function personaIn(json: unknown): Persona {
  if (!isRecord(json)) return blankPersona();
  const parts = Object.entries(json).map(([given, value]): Persona => {
    const key = snakeCase(given);
    if (isRecord(value)) return WRAPPER.test(key) ? personaIn(value) : blankPersona();
    if (value === true && /^(?:is_)?(?:admin|superuser|staff)$/.test(key))
      return { ...blankPersona(), role: key.replace('is_', '') };
    const text = [value].flat().filter((item) => typeof item === 'string' || typeof item === 'number');
    if (text.length === 0) return blankPersona();
    if (/^roles?$/.test(key)) return { ...blankPersona(), role: text.join(' ').slice(0, 60) };
    const name = NAME_KEY.test(key) && /\p{L}/u.test(String(value)) ? String(value) : undefined;
    return { ...personaNamed(name), ids: ID_KEY.test(key) ? [String(value)] : [] };
  });
  return mergePersonas(...parts);
}

export function isAboutSelf(url: string): boolean {
  const { pathname = '', search = '' } = URL.parse(url) ?? {};
  return ABOUT_SELF.test(pathname) && search === '' && !/\d{2}|\/\d\//.test(pathname);
}

export function personaInAnswer({ response }: NewExchange): Persona {
  const readable = response && response.status < 300 && response.body.bytes.length < MAX_PROFILE_BYTES;
  return personaIn(readable ? parseJson(bodyText(response) ?? '') : undefined);
}

/** 2 for an administrator, 1 for staff, 0 for an ordinary user, and `undefined` for a role that says neither. */
export function rankOf(role: string | undefined): number | undefined {
  if (role === undefined) return undefined;
  if (/^(?:non|not)[-_ ]/i.test(role)) return 0;
  const rank = [TOP, STAFF, ORDINARY].findIndex((pattern) => pattern.test(role));
  return rank < 0 ? undefined : 2 - rank;
}

/** Whether a text holds one of a user's names as a word of its own. */
export function namesIn(text: string, names: readonly string[]): boolean {
  const lower = text.toLowerCase();
  return names.some((name) => {
    for (let at = lower.indexOf(name); at >= 0; at = lower.indexOf(name, at + 1)) {
      if (!/[\p{L}\p{N}]/u.test(lower.charAt(at - 1) + lower.charAt(at + name.length))) return true;
    }
    return false;
  });
}
