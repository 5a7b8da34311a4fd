import { isUtf8 } from '../body-text.ts';
import type { Bytes } from '../exchange.ts';
import { Recurring } from '../recurring.ts';
import { type Encode, encodeIntoSlab } from '../slab.ts';
import { readHarEntry } from './har-entry.ts';
import { RepeatedBodies } from './har-repeats.ts';
import { HarScanner, NOT_JSON, TOO_LARGE } from './har-scanner.ts';
import { DamagedFile, type Reading } from './reading.ts';

const NOT_UTF8 = 'The file held bytes that are not UTF-8, and each became U+FFFD.';

const SKIPPED = { [NOT_JSON]: 'it is not valid JSON', [TOO_LARGE]: 'it is larger than 256 MiB' };

const decoder = new TextDecoder();

function parseEntry(bytes: Bytes, repeats: RepeatedBodies, encode: Encode): Reading | typeof NOT_JSON {
  const repeat = repeats.parse(bytes);
  if (repeat) return readHarEntry(repeat, { doubts: [], encode });
  const text = decoder.decode(bytes);
  let entry: unknown;
  try {
    entry = JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    return NOT_JSON;
  }
  return readHarEntry(entry, { doubts: text.includes('\uFFFD') && !isUtf8(bytes) ? [NOT_UTF8] : [], encode });
}

/** The bodies of one group may share a slab. */
export async function* readHar(chunks: AsyncIterable<Bytes>): AsyncGenerator<Reading[]> {
  const scanner = new HarScanner();
  const repeats = new RepeatedBodies();
  const recurring = new Recurring<Bytes>();
  for await (const chunk of chunks) {
    const encode = encodeIntoSlab(recurring, chunk.length);
    const entries = scanner.push(chunk, (bytes) => parseEntry(bytes, repeats, encode));
    yield entries.map((entry) => (entry === NOT_JSON || entry === TOO_LARGE ? { skipped: SKIPPED[entry] } : entry));
  }
  if (!scanner.isComplete) throw new DamagedFile('it is cut short, or a quote or bracket is missing');
  if (!scanner.sawEntries) throw new DamagedFile('its "log" has no list of "entries"');
}
