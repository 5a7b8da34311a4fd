import type { NewExchange } from '../exchange.ts';
import { keepingCookies } from '../identities/jar.ts';
import { isCsrfName, sessionValues } from '../identities/places.ts';
import { keepingOwnCookies } from '../insertion/own-cookies.ts';
import type { Insertion } from '../insertion/point.ts';
import { MARKER } from './markers.ts';

const ONE_TIME_MESSAGE = /flash|message|notice/i;

/**
 * A probe's answer may put the probe into a cookie, or reset a setting. Of its cookies, a user keeps only those that
 * renew the session or its token, or that hold a message for the next page.
 */
export function withoutSettings(exchange: NewExchange, insertions?: readonly Insertion[]): NewExchange {
  const session = new Set(sessionValues(exchange.request).map(({ name }) => name));
  return keepingCookies(
    keepingOwnCookies(exchange, insertions),
    (name, line) => ONE_TIME_MESSAGE.test(name) || ((session.has(name) || isCsrfName(name)) && !MARKER.test(line)),
  );
}

export function withoutResponse({ response: _, ...exchange }: NewExchange): NewExchange {
  return exchange;
}
