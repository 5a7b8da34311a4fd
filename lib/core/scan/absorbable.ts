import type { Header, NewExchange } from '../exchange.ts';
import { isCsrfName, sessionValues } from '../identities/places.ts';
import { MARKER } from './markers.ts';

const ONE_TIME_MESSAGE = /flash|message|notice/i;

/**
 * A probe's answer may put the probe into a cookie, or reset a setting. Of its cookies, a user keeps only those that
 * renew the session or its token, or that hold a message for the next page.
 */
export function withoutSettings(exchange: NewExchange): NewExchange {
  const { request, response } = exchange;
  // A session cookie that was probed is answered with a stranger's.
  const session = new Set(sessionValues(request).flatMap(({ name, value }) => (MARKER.test(value) ? [] : name)));
  const isKept = ([header, line]: Header): boolean => {
    if (header.toLowerCase() !== 'set-cookie') return true;
    const name = line.split('=', 1)[0]?.trim() ?? '';
    return ONE_TIME_MESSAGE.test(name) || ((session.has(name) || isCsrfName(name)) && !MARKER.test(line));
  };
  return { ...exchange, response: response && { ...response, headers: response.headers.filter(isKept) } };
}

export function withoutResponse({ response: _, ...exchange }: NewExchange): NewExchange {
  return exchange;
}
