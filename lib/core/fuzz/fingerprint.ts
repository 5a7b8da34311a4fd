import type { MaskedMessage } from '../masked-exchange.ts';
import type { Fingerprint } from './stored.ts';

/** Hashes stay small integers, which cost a set no allocation. */
export const HASH_MASK = 0x3fff_ffff;

const MOST_ECHOES = 6;
/** From here on, scripts put no spaces between words, so each character counts as one. */
const UNSPACED = 0x2e80;
const [QUOTE, AMPERSAND, COLON, LESS_THAN, BACKSLASH] = ['"', '&', ':', '<', '\\'].map((char) => char.charCodeAt(0));

const [OTHER, LOWER, UPPER, DIGIT] = [0, 1, 2, 3];
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) =>
  [/[^a-z\d]/i, /[a-z]/, /[A-Z]/, /\d/].findIndex((pattern) => pattern.test(String.fromCharCode(code))),
);

function classOf(code: number): number | undefined {
  return code < 128 ? CLASSES[code] : code < UNSPACED ? LOWER : OTHER;
}

/**
 * Calls `visit` with a hash of each word that ignores its case. A word with a digit or with jumbled case is a number, a
 * time, an id or a token, and one after `&` is an escape: these give 0. One pass, and no strings are made.
 */
function eachWord(text: string, visit: (hash: number, start: number, end: number) => void): void {
  for (let at = 0; at < text.length;) {
    const start = at;
    let [hash, humps, last] = [0, 0, OTHER];
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const kind = classOf(code) ?? OTHER;
      if (kind === OTHER) break;
      if (kind === DIGIT) humps += 2;
      else if (kind === UPPER && last === LOWER) humps++;
      hash = Math.imul(hash ^ (code | 32), 0x0100_0193) + 1;
      last = kind;
    }
    if (at > start) {
      const isSteady = humps < 2 && text.charCodeAt(start - 1) !== AMPERSAND;
      visit(isSteady ? (hash ^ (hash >>> 15)) & HASH_MASK : 0, start, at);
      continue;
    }
    const code = text.charCodeAt(at);
    at += code === BACKSLASH ? 2 : 1;
    if (code >= UNSPACED) visit(Math.imul(code, code + 0x9e37_79b1) & HASH_MASK, start, at);
  }
}

function sum(hashes: Iterable<number>): number {
  let total = 0;
  for (const hash of hashes) total = (total + hash) & HASH_MASK;
  return total;
}

/** Where it leads and which cookies it sets can be all that tells a success from a failure. */
function tellingHeaders({ headers, mediaType }: MaskedMessage): string {
  let text = mediaType;
  for (const [name, value] of headers) {
    if (/^location$/i.test(name)) text += ` ${value}`;
    else if (/^set-cookie$/i.test(name)) text += ` cookie ${value.slice(0, value.indexOf('='))}`;
  }
  return text;
}

/** Reads only the masked response. Setting a payload aside in the real one would show whether a secret holds it. */
export function fingerprintOf(response: MaskedMessage, payloads: readonly string[]): Fingerprint {
  const own = new Set<number>();
  for (const payload of payloads) eachWord(payload, (hash) => hash !== 0 && own.add(hash));
  const [words, names] = [new Set<number>(), new Set<number>()];
  const body = response.text();
  let most = body === undefined ? response.size : 0;
  let echoed = 0;
  for (const text of [tellingHeaders(response), body ?? '']) {
    eachWord(text, (hash, start, end) => {
      most++;
      words.add(hash);
      if (own.size > 0 && own.has(hash)) echoed++;
      const isKey = text.charCodeAt(end) === QUOTE && text.charCodeAt(end + 1) === COLON;
      if (isKey || text.charCodeAt(start - 1) === LESS_THAN) names.add(hash);
    });
  }
  const echoes = [...own].filter((hash) => words.delete(hash));
  return { content: sum(words), echoes: echoes.slice(0, MOST_ECHOES), shape: sum(names), least: most - echoed, most };
}
