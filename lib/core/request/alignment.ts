import { bodyText, exactText, fromByteString, textBody, toByteString } from '../body-text.ts';
import type { Body, Message } from '../exchange.ts';
import type { Lens } from '../lens.ts';
import { handleFor, type HandleSpan, handlesIn } from '../secrets/handle.ts';

const HANDLE = /(\{\{secret:\d+\}\})/;

/** Gives `undefined` inside a handle, and where a secret that holds its neighbours' text leaves the place in doubt. */
export type ToReal = (place: number) => number | undefined;

interface Stretch {
  text: string;
  from: number;
  shift: number;
  isCertain: boolean;
}

/** Puts each piece of visible text as early as it can stand. */
function earliestStretches(real: string, masked: string): Stretch[] | undefined {
  const stretches: Stretch[] = [];
  const pieces = masked.split(HANDLE);
  let [from, position] = [0, 0];
  for (const [index, text] of pieces.entries()) {
    if (index % 2 === 0) {
      const start = index === pieces.length - 1 ? real.length - text.length : real.indexOf(text, position);
      if (start < position || !real.startsWith(text, start)) return undefined;
      stretches.push({ text, from, shift: start - from, isCertain: true });
      position = start + text.length;
    }
    from += text.length;
  }
  return stretches;
}

/** For each place in `masked`, the same place in `real`. */
export function alignment(real: string, masked: string): ToReal | undefined {
  const stretches = earliestStretches(real, masked);
  if (!stretches) return undefined;
  let latest = real.length;
  for (const stretch of stretches.slice(1).toReversed()) {
    latest = real.lastIndexOf(stretch.text, latest - stretch.text.length);
    stretch.isCertain = latest === stretch.from + stretch.shift;
  }
  // Places are asked for in ascending order, give or take one match.
  let current = 0;
  const endOf = (stretch: Stretch | undefined): number => (stretch ? stretch.from + stretch.text.length : Infinity);
  return (place) => {
    while (current > 0 && (stretches[current]?.from ?? Infinity) > place) current--;
    while (endOf(stretches[current]) < place) current++;
    const stretch = stretches[current];
    return stretch?.isCertain && place >= stretch.from ? place + stretch.shift : undefined;
  };
}

/** A short password is known only by what stands around it, such as `"name": "password"`, which an edit can take away. */
export function requireStillMasked(kept: readonly HandleSpan[], maskEdited: () => string): void {
  if (kept.length === 0) return;
  const shown = new Set(handlesIn(maskEdited()).map(({ id }) => id));
  const lost = kept.find(({ id }) => !shown.has(id));
  if (lost) throw new Error(`Not sent: this change would unmask ${handleFor(lost.id)}. Replace that value too.`);
}

/** A body as text that can be edited and turned back with no other byte changed. */
export interface EditableBody {
  real: string;
  masked: string;
  mask: (real: string) => string;
  /** Bytes that are not UTF-8, such as an uploaded file's, are carried as one character each. */
  isBinary: boolean;
  spell: (text: string) => string;
  toBody: (edited: string) => Body;
}

export function editableBody(message: Message, lens: Lens): EditableBody | undefined {
  if (bodyText(message) === undefined) return undefined;
  const { bytes } = message.body;
  const exact = exactText(bytes);
  const isBinary = exact === undefined;
  const real = exact ?? toByteString(bytes);
  const headers = message.headers.map(([name, value]) => [name, value.replace(/;\s*charset=[^;]*/i, '')] as const);
  const mask = (text: string): string => lens.body({ headers, body: textBody(text) }) ?? '';
  return {
    real,
    masked: mask(real),
    mask,
    isBinary,
    spell: (text) => (isBinary ? toByteString(textBody(text).bytes) : text),
    toBody: (edited) => ({ ...message.body, ...(isBinary ? { bytes: fromByteString(edited) } : textBody(edited)) }),
  };
}
