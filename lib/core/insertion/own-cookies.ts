import type { NewExchange } from '../exchange.ts';
import { keepingCookies } from '../identities/jar.ts';
import type { Insertion } from './point.ts';

/**
 * Any cookie may be the session, whatever its name. A payload in it is answered with a stranger's, which must not take
 * the place of the user's own.
 */
export function keepingOwnCookies(exchange: NewExchange, insertions: readonly Insertion[] = []): NewExchange {
  const changed = new Set(insertions.map(({ point }) => /^cookie:([^>#]*)/.exec(point)?.[1]));
  return keepingCookies(exchange, (name) => !changed.has(name));
}
