import type { Bytes, Header } from '../exchange.ts';
import type { Insertion } from '../insertion/point.ts';

export interface RequestEdits {
  method?: string;
  /** Absolute, or a path on the original's origin. */
  url?: string;
  setHeaders?: readonly Header[];
  removeHeaders?: readonly string[];
  body?: string | Bytes;
  /** Swaps text in the URL and the body, leaving every other byte alone. */
  swap?: { find: string; replace: string };
  /** Made last, and leaving every other byte alone. */
  insertions?: readonly Insertion[];
}

/**
 * A request as a tool asks for it. It holds handles and never real credentials: those are joined in by egress.
 * With no `originalId`, the edits are the whole request.
 */
export interface Order {
  originalId?: number;
  /** Whose credentials it carries in place of the original's. */
  identity?: string;
  edits: RequestEdits;
}

export function parseHeaderLine(line: string): Header {
  // A pseudo-header's name starts with a colon.
  const colon = line.indexOf(':', 1);
  if (colon < 0) throw new Error(`"${line.slice(0, 80)}" is not a header. Write it as "Name: value".`);
  return [line.slice(0, colon).trim(), line.slice(colon + 1).replace(/^[ \t]+|[ \t]+$/g, '')];
}
