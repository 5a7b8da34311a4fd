import { isUtf8, textBody, toByteString, fromByteString } from '../body-text.ts';
import type { Body, Message } from '../exchange.ts';
import type { Lens } from '../lens.ts';

export interface Swap {
  find: string;
  replace: string;
}

const HANDLE = /\{\{secret:\d+\}\}/;

/**
 * Replaces only in the stretches of `real` that its masked form shows. Were a secret's own characters to match,
 * a caller could read it by trying one guess after another. Gives `undefined` when nothing visible matches.
 */
export function swapVisible(real: string, masked: string, { find, replace }: Swap): string | undefined {
  const stretches = masked.split(HANDLE);
  if (!stretches.some((stretch) => stretch.includes(find))) return undefined;
  let result = '';
  let position = 0;
  for (const [index, stretch] of stretches.entries()) {
    const start = index === stretches.length - 1 ? real.length - stretch.length : real.indexOf(stretch, position);
    if (start < position || !real.startsWith(stretch, start)) return undefined;
    result += real.slice(position, start) + stretch.replaceAll(find, () => replace);
    position = start + stretch.length;
  }
  return result;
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
