import type { Exchange, HttpRequest } from '../exchange.ts';
import { withoutFraming } from './edits.ts';
import { headerChanges } from './preview.ts';

export const READ_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
const IDENTITY_HEADER = /^(?:cookie|authorization)$/i;

/** Stems that are telling wherever they stand, then verbs that only count as a word of their own. */
const STATE_CHANGING = new RegExp(
  '(?:log|sign) ?(?:out|off)|delete|remove|destroy|unsubscribe|deactivate|revoke|end ?session|abmelden|deconnexion|' +
    '\\b(?:accept|activate|add|approve|archive|ban|block|buy|cancel|checkout|clear|close|confirm|create|del|disable|' +
    'disconnect|drop|enable|erase|exit|follow|invite|kill|lock|merge|move|pay|publish|purchase|purge|put|patch|reboot|' +
    'refund|reject|rename|reset|restart|restore|rotate|save|send|set|shutdown|stop|submit|subscribe|toggle|transfer|' +
    'trash|unlink|unlock|update|verify|vote|wipe|withdraw|mutation|' +
    'dislike|downvote|flush|impersonate|redeem|resend|revert|unfollow|unlike|unpublish|upvote)\\b',
);

export function looksStateChanging(url: string): boolean {
  const { pathname, search } = new URL(url);
  const words = (pathname + search)
    .replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ');
  return STATE_CHANGING.test(words);
}

/** Smart mode's rule: a read that the tester's own browsing made, changed in nothing but who is asking. */
export function isRoutineRead(request: HttpRequest, original: Exchange | undefined): boolean {
  return (
    original?.source === 'browser' &&
    READ_METHODS.has(request.method) &&
    request.method === original.request.method &&
    request.url === original.request.url &&
    request.body.bytes.length === 0 &&
    headerChanges(withoutFraming(original.request).headers, request.headers).every(({ part }) =>
      IDENTITY_HEADER.test(part),
    ) &&
    !looksStateChanging(request.url)
  );
}
