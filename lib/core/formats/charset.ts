import { decoderFor } from '../body-text.ts';
import type { Bytes, Header } from '../exchange.ts';
import { encodeUtf8 } from '../slab.ts';

const CHARSET = /(charset="?)([\w-]+)/i;
const TWO_BYTE = new Set(['big5', 'euc-jp', 'euc-kr', 'gb18030', 'gbk', 'shift_jis']);

const tables = new Map<string, Map<string, number>>();

/** Browsers decode every charset but encode only UTF-8, so this runs the decoder backwards. */
function tableFor(encoding: string): Map<string, number> {
  const known = tables.get(encoding);
  if (known) return known;
  const decoder = new TextDecoder(encoding);
  const table = new Map<string, number>();
  const learn = (code: number, ...bytes: number[]): void => {
    const text = decoder.decode(Uint8Array.from(bytes));
    if (!text.includes('\uFFFD') && !table.has(text)) table.set(text, code);
  };
  for (let code = 0; code <= 0xff; code++) learn(code, code);
  if (TWO_BYTE.has(encoding)) for (let code = 0x8140; code <= 0xfefe; code++) learn(code, code >> 8, code & 0xff);
  tables.set(encoding, table);
  return table;
}

function encodeUtf16(text: string, littleEndian: boolean): Bytes {
  const view = new DataView(new ArrayBuffer(text.length * 2));
  for (let at = 0; at < text.length; at++) view.setUint16(at * 2, text.charCodeAt(at), littleEndian);
  return new Uint8Array(view.buffer);
}

/** The bytes that `bodyText` turns back into this text, or `undefined` if the declared charset cannot express it. */
export function encodeText(text: string, headers: readonly Header[], utf8 = encodeUtf8): Bytes | undefined {
  const { encoding } = decoderFor(headers);
  if (encoding.startsWith('utf-16')) return encodeUtf16(text, encoding === 'utf-16le');
  if (encoding === 'utf-8' || !/[^\t\n\r -~]/.test(text)) return utf8(text);
  const table = tableFor(encoding);
  const bytes = new Uint8Array(text.length * 2);
  let length = 0;
  for (const character of text) {
    const code = table.get(character);
    if (code === undefined) return undefined;
    if (code > 0xff) bytes[length++] = code >> 8;
    bytes[length++] = code & 0xff;
  }
  return bytes.slice(0, length);
}

export function withUtf8Charset(headers: readonly Header[]): Header[] {
  return headers.map(([name, value]) => [
    name,
    name.toLowerCase() === 'content-type' ? value.replace(CHARSET, '$1utf-8') : value,
  ]);
}
