import { isUtf8, textBody, toByteString, fromByteString } from '../body-text.ts';
import type { Body, Message } from '../exchange.ts';
import type { Lens } from '../lens.ts';

export interface Swap {
  find: string;
  replace: string;
}

const HANDLE = /(\{\{secret:\d+\}\})/;

/** For each place in `masked` that is not inside a handle, the same place in `real`. */
function alignment(real: string, masked: string): ((place: number) => number | undefined) | undefined {
  const stretches: { from: number; to: number; shift: number }[] = [];
  const pieces = masked.split(HANDLE);
  let [from, position] = [0, 0];
  for (const [index, piece] of pieces.entries()) {
    if (index % 2 === 0) {
      const start = index === pieces.length - 1 ? real.length - piece.length : real.indexOf(piece, position);
      if (start < position || !real.startsWith(piece, start)) return undefined;
      stretches.push({ from, to: from + piece.length, shift: start - from });
      position = start + piece.length;
    }
    from += piece.length;
  }
  // Places are asked for in ascending order, give or take one match.
  let current = 0;
  return (place) => {
    while (current > 0 && (stretches[current]?.from ?? Infinity) > place) current--;
    while ((stretches[current]?.to ?? Infinity) < place) current++;
    const stretch = stretches[current];
    return stretch && place >= stretch.from ? place + stretch.shift : undefined;
  };
}

/**
 * Matches in the masked form of `real`, where a handle counts only as a whole. Were a secret's own characters to
 * match, a caller could read it by trying one guess after another. Gives `undefined` when nothing matches.
 */
export function swapVisible(real: string, masked: string, { find, replace }: Swap): string | undefined {
  const toReal = alignment(real, masked);
  if (!toReal) return undefined;
  const pieces: string[] = [];
  let position = 0;
  for (let at = masked.indexOf(find); at >= 0;) {
    const [start, end] = [toReal(at), toReal(at + find.length)];
    const isWhole = start !== undefined && end !== undefined;
    if (isWhole) {
      pieces.push(real.slice(position, start), replace);
      position = end;
    }
    at = masked.indexOf(find, at + (isWhole ? find.length : 1));
  }
  return pieces.length > 0 ? pieces.join('') + real.slice(position) : undefined;
}

export function swapInBody(message: Message, lens: Lens, swap: Swap): Body | undefined {
  const { bytes } = message.body;
  if (lens.body(message) === undefined) return undefined;
  // Bytes that are not UTF-8, such as an uploaded file's, are carried as one character each.
  const asText = isUtf8(bytes);
  const real = asText ? new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes) : toByteString(bytes);
  const spell = (text: string): string => (asText ? text : toByteString(textBody(text).bytes));
  const headers = message.headers.map(([name, value]) => [name, value.replace(/;\s*charset=[^;]*/i, '')] as const);
  const masked = lens.body({ headers, body: textBody(real) }) ?? '';
  const swapped = swapVisible(real, masked, { find: spell(swap.find), replace: spell(swap.replace) });
  if (swapped === undefined) return undefined;
  return { ...message.body, bytes: asText ? textBody(swapped).bytes : fromByteString(swapped) };
}
