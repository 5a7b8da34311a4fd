import type { NewExchange } from '../exchange.ts';
import { keepingCookies } from '../identities/jar.ts';
import { cookiesOf } from '../identities/places.ts';
import { snakeCase } from '../secrets/names.ts';

const LANGUAGE = /(?:^|_)(?:lang|language|locale|culture|i18n|i18next)(?:_|$)/;

/**
 * A crawl uses the language menu like any other. Keeping that choice would hide what later controls say they do, and
 * would leave the identity's pages unlike those that were recorded.
 */
export function withoutLanguageChange(exchange: NewExchange): NewExchange {
  const chosen = new Set(
    cookiesOf(exchange.request).flatMap(({ name }) => (LANGUAGE.test(snakeCase(name)) ? name : [])),
  );
  return keepingCookies(exchange, (name) => !chosen.has(name));
}
