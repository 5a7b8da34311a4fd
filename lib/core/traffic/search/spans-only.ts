import { bodyText } from '../../body-text.ts';
import type { Lens } from '../../lens.ts';
import { handleFor, holdsHandle, UNKEPT_ID } from '../../secrets/handle.ts';

function orHandle(raw: string | undefined, masked: string): string {
  return masked === raw || holdsHandle(masked) ? masked : handleFor(UNKEPT_ID);
}

/**
 * A lens puts a notice in place of a text that it cannot mask span by span. Search sees one handle there instead.
 * Otherwise `~"GUESS|a word of the notice"` would match just when the raw text got it past the filters.
 */
export function spansOnly(lens: Lens): Lens {
  return {
    revision: lens.revision,
    url: (url) => orHandle(url, lens.url(url)),
    text: (text) => orHandle(text, lens.text(text)),
    headers: (headers) =>
      lens.headers(headers).map(([name, value], index) => {
        const [rawName, rawValue] = headers[index] ?? [];
        return [orHandle(rawName, name), orHandle(rawValue, value)];
      }),
    body(message) {
      const masked = lens.body(message);
      return masked && orHandle(bodyText(message), masked);
    },
  };
}
