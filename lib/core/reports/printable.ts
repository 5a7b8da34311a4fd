import { shorten } from '../describe/budget.ts';
import type { Lens } from '../lens.ts';

/** What drives a terminal, breaks a line in some readers only, or reorders the text around it. */
const CONTROL = /(?![\t\n])[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;
const LONGEST_URL = 2000;

/** Control characters are named rather than dropped, since they can be the evidence. */
export function printable(text: string): string {
  return text
    .toWellFormed()
    .replaceAll('\r\n', '\n')
    .replace(CONTROL, (control) => `<U+${control.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`);
}

/** The way into a report for every string. It is masked whole, since a secret that is cut or escaped is not recognised. */
export class Redactor {
  readonly #lens: Lens | undefined;

  constructor(lens: Lens | undefined) {
    this.#lens = lens;
  }

  text(text: string): string {
    return printable(this.#lens?.text(text) ?? text);
  }

  url(url: string): string {
    return printable(shorten(this.#lens?.url(url) ?? url, LONGEST_URL));
  }

  /** For a `Name: value` line. */
  header(line: string): string {
    const colon = line.indexOf(':');
    const masked = this.#lens?.headers([[line.slice(0, colon), line.slice(colon + 1).trim()]]);
    return printable(masked?.[0]?.join(': ') ?? line);
  }
}
