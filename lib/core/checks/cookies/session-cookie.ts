import { type Check, type Hit, keyOf, mark } from '../check.ts';
import type { SetCookie } from '../reading/cookies.ts';
import type { View } from '../reading/view.ts';

export function cookieHit({ name, line }: SetCookie): Hit {
  return { subject: name, highlights: mark('response.headers', line) };
}

/** The logic of a check that judges each session cookie by itself. */
export function sessionCookiesWhere(
  isFlawed: (cookie: SetCookie, view: View) => boolean,
): Pick<Check, 'applies' | 'find' | 'doubt'> {
  return {
    applies: (view) => view.sessionCookies.length > 0,
    find: (view) => view.sessionCookies.filter((cookie) => isFlawed(cookie, view)).map(cookieHit),
    doubt: (_, fresh, key) =>
      fresh.sessionCookies.some(({ name }) => keyOf({ subject: name }) === key)
        ? undefined
        : 'The cookie was not set again. Sign in afresh while recording to see how it is set now.',
  };
}
