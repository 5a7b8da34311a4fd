import type { Body, Message } from '../exchange.ts';
import type { Lens } from '../lens.ts';
import { handlesIn } from '../secrets/handle.ts';
import { alignment, editableBody, requireStillMasked } from './alignment.ts';

export interface Swap {
  find: string;
  replace: string;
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

export function swapInBody(message: Message, lens: Lens, { find, replace }: Swap): Body | undefined {
  const body = editableBody(message, lens);
  if (!body) return undefined;
  const swapped = swapVisible(body.real, body.masked, { find: body.spell(find), replace: body.spell(replace) });
  if (swapped === undefined) return undefined;
  const rest = swapVisible(body.masked, body.masked, { find: body.spell(find), replace: '' }) ?? body.masked;
  requireStillMasked(handlesIn(rest).toArray(), () => body.mask(swapped));
  return body.toBody(swapped);
}
