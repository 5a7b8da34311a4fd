import { exactText } from '../body-text.ts';
import { ByteFinder } from '../byte-finder.ts';
import type { Bytes } from '../exchange.ts';
import { isRecord } from '../select/json.ts';
import { encodeUtf8 } from '../slab.ts';

const LEAST_BYTES = 8 * 1024;
const MOST_BYTES = 6 * 1024 * 1024;
const NOTE_BYTES = 256;
const SAMPLE_BYTES = 32;
const LONGEST_LABEL = 512;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SPACE = 0x20;

const CONTENT = new ByteFinder(encodeUtf8('"content":'));
const TEXT_KEY = '"text":';
const TEXT = new ByteFinder(encodeUtf8(TEXT_KEY));

const decoder = new TextDecoder();

/** A JSON string as the file spells it, quotes and all, and its value. */
interface Known {
  literal: Bytes;
  text: string;
}

/** Most of a real HAR is the same few scripts, once for each page. Each is parsed once, and then only compared. */
export class RepeatedBodies {
  /** By a hash of a body's size, type and two samples. */
  readonly #notes = new Map<number, Known | 'seen' | 'varies'>();
  readonly #standIn = crypto.randomUUID();
  #bytes = 0;

  /** Parses an entry whose response has a known body. Gives nothing for any other, or for one that is not sound. */
  parse(entry: Bytes): unknown {
    const label = entry.length > LEAST_BYTES ? CONTENT.indexIn(entry) : -1;
    const key = label < 0 ? -1 : TEXT.indexIn(entry.subarray(0, label + LONGEST_LABEL), label);
    const start = key + TEXT_KEY.length + Number(entry[key + TEXT_KEY.length] === SPACE);
    if (key < 0 || entry[start] !== QUOTE || entry.length - start < LEAST_BYTES) return undefined;
    const known = this.#recall(entry.subarray(label, start), entry.subarray(start));
    if (!known) return undefined;

    const [head, tail] = [entry.subarray(0, start), entry.subarray(start + known.literal.length)];
    const json = `${decoder.decode(head)}"${this.#standIn}"${decoder.decode(tail)}`;
    const parsed = json.includes('\uFFFD') ? undefined : parseIfValid(json);
    const content = isRecord(parsed) && isRecord(parsed.response) && parsed.response.content;
    if (!isRecord(content) || content.text !== this.#standIn) return undefined;
    content.text = known.text;
    return parsed;
  }

  #recall(label: Bytes, rest: Bytes): Known | undefined {
    const samples = [0, LEAST_BYTES / 2].map((at) => rest.subarray(at, at + SAMPLE_BYTES));
    const hash = [label, ...samples].reduce(hashOn, 0) >> 1;
    const note = this.#notes.get(hash);
    if (note === 'varies') return undefined;
    if (typeof note === 'object' && startsWith(rest, note.literal)) return note;

    const known = note === 'seen' ? readLiteral(rest) : undefined;
    const size = NOTE_BYTES + (known?.literal.length ?? 0);
    if (this.#bytes + size > MOST_BYTES) {
      this.#notes.clear();
      this.#bytes = 0;
    }
    this.#notes.set(hash, known ?? (note ? 'varies' : 'seen'));
    this.#bytes += size;
    return known;
  }
}

function parseIfValid(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function hashOn(before: number, bytes: Bytes): number {
  return bytes.reduce((hash, byte) => (Math.imul(hash, 31) + byte) | 0, before);
}

function readLiteral(rest: Bytes): Known | undefined {
  const most = Math.min(rest.length, MOST_BYTES / 2);
  let end = 1;
  while (end < most && rest[end] !== QUOTE) end += rest[end] === BACKSLASH ? 2 : 1;
  if (end >= most) return undefined;
  const literal = rest.slice(0, end + 1);
  const text = parseIfValid(exactText(literal) ?? '');
  return typeof text === 'string' ? { literal, text } : undefined;
}

function startsWith(bytes: Bytes, start: Bytes): boolean {
  const { length } = start;
  if (bytes.length < length) return false;
  const [a, b] = [new DataView(bytes.buffer, bytes.byteOffset), new DataView(start.buffer, start.byteOffset)];
  let at = 0;
  while (at + 4 <= length && a.getInt32(at, true) === b.getInt32(at, true)) at += 4;
  while (at < length && bytes[at] === start[at]) at++;
  return at === length;
}
