import { headerText } from '../../exchange.ts';
import type { Lens } from '../../lens.ts';
import { handleFor, holdsHandle, UNKEPT_ID } from '../../secrets/handle.ts';
import { type Content, isHeaders } from '../part.ts';

/**
 * A lens puts a notice in place of a text that it cannot mask span by span. Search sees one handle there instead.
 * Otherwise `~"GUESS|a word of the notice"` would match just when the raw text got it past the filters.
 */
export function spansOnly(raw: string | undefined, masked: string): string {
  return masked === raw || holdsHandle(masked) ? masked : handleFor(UNKEPT_ID);
}

/** The masked form of `raw`, which is the content's text. */
export function maskContent(lens: Lens, { kind, message }: Content, raw: string): string {
  if (!isHeaders(kind)) return spansOnly(raw, lens.body(message, raw) ?? '');
  return headerText(
    lens.headers(message.headers).map(([name, value], index) => {
      const [rawName, rawValue] = message.headers[index] ?? [];
      return [spansOnly(rawName, name), spansOnly(rawValue, value)];
    }),
  );
}
