import { looksStateChanging } from '../request/routine.ts';
import { decodePercent } from '../secrets/escapes.ts';
import { kindOfName, snakeCase } from '../secrets/names.ts';
import { operationInFields } from '../site-map/operation.ts';
import { isRandomWord } from '../site-map/template.ts';
import type { Risk } from './labels.ts';

export const MEDIA_FILE = /\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|woff2?|ttf|otf|eot|mp[34]|webm|ogg|wav)$/i;
export const CODE_FILE = /\.(?:m?js|css|map|wasm)$/i;
const SIGN_OUT = /(?:log|sign)_?(?:out|off)|end_?session|abmelden|deconnexion/;
const DESTRUCTIVE =
  /delete|remove|destroy|unsubscribe|deactivate|revoke|(?:^|_)(?:del|drop|erase|kill|purge|reboot|shutdown|trash|wipe)(?:_|$)/;
const ALSO_CHANGING =
  /(?:^|_)(?:(?:un|dis)?like|(?:up|down)vote|unfollow|unpublish|mark|flush|revert|redeem|resend|impersonate|empty)(?:_|$)/;
/** With nothing to act on, these name a form or a list. */
const NEEDS_AN_OBJECT = /(?<![a-z])(?:add|archive|checkout|create|invite|patch|put|submit|transfer)(?![a-z])/gi;
/** In a query this only says that a form was sent, as `submit=Search` does, unless it is a flag or the operation. */
const SUBMIT = /(?<![a-z])(?<![?&])submit(?![a-z])|(?<=[?&])submit(?=[=._])(?!=(?:1|true|yes|on)\b)/gi;
const VIEW_OPTION = /^(?:year|month|page|sort|lang|locale|tab|next|(?:return|redirect)_?(?:to|url)?)$/i;
/** The title of an article, whose verbs are prose: numbered, or long. Its ends are kept if it has no number. */
const NUMBERED_TITLE = /(?<=\/)\d+(?:-[a-z\d]+){2,}(?=$|[/?&.])/gi;
const LONG_TITLE = /(?<=\/)([a-z\d]+)(?:-[a-z\d]+){3,}(-[a-z\d]+)(?=$|[/?&.])/gi;

export function riskOfWords(text: string): Risk | undefined {
  const words = snakeCase(text);
  if (SIGN_OUT.test(words) || DESTRUCTIVE.test(words)) return 'destructive';
  return ALSO_CHANGING.test(words) || looksStateChanging(`http://words/${words}`) ? 'changing' : undefined;
}

export function namesAnObject({ pathname }: URL): boolean {
  return pathname
    .split('/')
    .some(
      (segment) =>
        /^(?:[a-z]{0,20}[-_]?)\d+(?:\.\w+)?$/i.test(segment.replace(/^v\d$/, '')) ||
        /^[\da-f-]{16,}$|\{/i.test(segment) ||
        (!segment.includes('-') && isRandomWord(segment)),
    );
}

export function hasArguments(url: URL): boolean {
  return [...url.searchParams.keys()].some((name) => !VIEW_OPTION.test(name)) || namesAnObject(url);
}

/** What a GET of this address may do, by its words. */
export function riskOfUrl(address: string): Risk | undefined {
  const url = new URL(address);
  if (MEDIA_FILE.test(url.pathname) || CODE_FILE.test(url.pathname)) return undefined;
  const query = operationInFields(url.pathname, url.search) === '' ? url.search.replace(SUBMIT, '') : url.search;
  const whole = decodePercent(url.pathname + query + url.hash);
  const setsPassword = [...url.searchParams].some(([name, value]) => value !== '' && kindOfName(name) === 'password');
  if (setsPassword || SIGN_OUT.test(snakeCase(whole))) return 'destructive';
  const untitled = whole.replace(NUMBERED_TITLE, '').replace(LONG_TITLE, '$1$2');
  return riskOfWords(hasArguments(url) ? untitled : untitled.replace(NEEDS_AN_OBJECT, ''));
}
