import { SaxesParser } from 'saxes';
import { errorMessage } from '../errors.ts';
import type { Bytes } from '../exchange.ts';
import { type BurpItem, readBurpItem } from './burp-item.ts';
import { MAX_ITEM_BYTES } from './file-chunks.ts';
import { DamagedFile, type Reading, skippedFor } from './reading.ts';

const ITEM_DEPTH = 2;
const MAX_DEPTH = 32;
/** Burp writes NULs on purpose. An entity that a DTD defines is unknown to the parser, and stays as it was written. */
const HARMLESS = /disallowed character\.|undefined entity|XML declaration must be at the start/;

// XML turns every CRLF into a line feed, which would change a message that is not in Base64. So a carriage return
// passes through the parser in disguise, as white space that means the same in markup.
const hideReturns = (xml: string): string => xml.replaceAll('\t', '\t\t').replaceAll('\r', '\t ');
const showReturns = (text: string): string => text.replace(/\t([\t ])/g, (_, next) => (next === ' ' ? '\r' : '\t'));

function createParser(onItem: (item: BurpItem) => void): SaxesParser {
  // Under XML 1.1, which Burp declares, U+0085 and U+2028 would become line feeds too.
  const parser = new SaxesParser({ defaultXMLVersion: '1.0', forceXMLVersion: true });
  let depth = 0;
  let item = new Map<string, { text: string; isBase64: boolean }>();
  let field: { text: string; isBase64: boolean } | undefined;
  parser.on('opentag', ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) throw new Error('its elements are nested too deeply');
    if (depth === ITEM_DEPTH) item = new Map();
    if (depth !== ITEM_DEPTH + 1) return;
    field = { text: '', isBase64: attributes.base64 === 'true' };
    item.set(name, field);
  });
  parser.on('closetag', ({ name }) => {
    if (depth === ITEM_DEPTH + 1) field = undefined;
    if (depth-- === ITEM_DEPTH && name === 'item') onItem(item);
  });
  const addText = (text: string): void => {
    if (field) field.text += showReturns(text);
  };
  parser.on('cdata', addText);
  // White space around a CDATA section is layout.
  parser.on('text', (text) => text.trim() !== '' && addText(text));
  parser.on('error', (error) => {
    if (!HARMLESS.test(error.message)) throw new Error(`its XML is not well formed at ${error.message}`);
  });
  return parser;
}

/** Reads what Burp's "Save items" writes. No DTD is processed, and no entity from one is expanded. */
export async function* readBurp(chunks: AsyncIterable<Bytes>): AsyncGenerator<Reading[]> {
  const items: BurpItem[] = [];
  const parser = createParser((item) => items.push(item));
  const decoder = new TextDecoder();
  let sinceItem = 0;
  for await (const chunk of chunks) {
    let damage: string | undefined;
    try {
      parser.write(hideReturns(decoder.decode(chunk, { stream: true })));
    } catch (error) {
      damage = errorMessage(error).replace(/\.$/, '');
    }
    sinceItem = items.length > 0 ? 0 : sinceItem + chunk.length;
    // One at a time, since each may be inflated to the body limit.
    for (const item of items.splice(0)) yield [await readBurpItem(item).catch(skippedFor)];
    if (damage) throw new DamagedFile(damage);
    if (sinceItem > MAX_ITEM_BYTES) throw new DamagedFile('an item is larger than 256 MiB');
  }
  try {
    parser.close();
  } catch (cause) {
    throw new DamagedFile('it is cut short', { cause });
  }
}
