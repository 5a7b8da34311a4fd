import type { Header, Message } from './exchange.ts';

/** The masked view of traffic. Whatever the model can read or match against is passed through it first. */
export interface Lens {
  /** Changes whenever the same input could give another output, so results can be cached against it. */
  readonly revision: number;
  url(url: string): string;
  headers(headers: readonly Header[]): Header[];
  /** The masked `bodyText` of a message: `undefined` for a binary body. A caller who has that text may give it. */
  body(message: Message, text?: string): string | undefined;
  /** Text with no known structure. Masking text that is already masked changes nothing. */
  text(text: string): string;
}
