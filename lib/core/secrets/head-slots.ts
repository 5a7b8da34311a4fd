import type { Header } from '../exchange.ts';
import { memoized } from '../memoized.ts';
import { PLAIN_ORIGIN } from '../scope/scope.ts';
import { authorizationPair, cookiePairs, querySpan, trimmed } from './pairs.ts';
import { formSlots, type Slot } from './slot.ts';

const PATH_PARAMETER = /;([\w.-]{1,100})=([^;/]*)/g;

export function* urlSlots(url: string): Generator<Slot> {
  const query = querySpan(url);
  if (url.includes(';')) {
    for (const { 0: pair, 1: name, 2: value = '', index } of (url.split(/[?#]/, 1)[0] ?? '').matchAll(PATH_PARAMETER)) {
      const end = index + pair.length;
      yield { start: end - value.length, end, place: `path parameter ${name}`, syntax: 'url' };
    }
  }
  yield* formSlots(url, query, 'query');
  yield* formSlots(url, { start: query.end + 1, end: url.length }, 'fragment');
}

export function headerSlots([name, value]: Header): Iterable<Slot> {
  const lowerName = name.toLowerCase();
  const whole = { start: 0, end: value.length };
  const place = `header ${lowerName}`;
  if (lowerName === 'cookie') {
    return cookiePairs(value, whole).map(({ name: cookie, start, end }) => ({
      start,
      end,
      place: `cookie ${cookie}`,
      syntax: 'cookie',
    }));
  }
  if (lowerName.endsWith('authorization')) {
    const { name: scheme, start, end } = authorizationPair(value, whole);
    return [
      { start, end, place: lowerName === 'authorization' && scheme === 'bearer' ? 'bearer' : place, syntax: 'raw' },
    ];
  }
  const { start, end } = trimmed(value, whole);
  return [{ start, end, place, syntax: lowerName === 'referer' ? 'url' : 'raw' }];
}

const parseOrigin = memoized((url) => {
  const origin = URL.parse(url)?.origin;
  return origin === 'null' ? undefined : origin?.replace(/^ws/, 'http');
});

/** A WebSocket shares the origin of the page that its handshake resembles. Undefined for a URL with no origin. */
export function originOf(url: string): string | undefined {
  return parseOrigin(PLAIN_ORIGIN.exec(url)?.[0] ?? url);
}
