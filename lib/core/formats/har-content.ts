import { bodyText, exactText, toByteString } from '../body-text.ts';
import type { Bytes, Message } from '../exchange.ts';
import type { Lens } from '../lens.ts';

/** A body as HAR writes it. With no `text`, it is missing for the reason given. */
export interface WrittenBody {
  size: number;
  text?: string;
  encoding?: 'base64';
  _incomplete?: string;
}

/** The marks of zip, gzip, zstd, xz, 7z, PDF, bzip2 and zlib, inside which no secret could be seen. */
// oxlint-disable-next-line no-control-regex -- these are bytes
const COMPRESSED = /PK\x03\x04|\x1f\x8b\x08|\(\xb5\/\xfd|\xfd7zXZ|7z\xbc\xaf|%PDF-|^BZh|^x[\x01\x9c\xda]/;
const WITHHELD = 'left out of a masked export, because it may hold a secret that cannot be masked';
const LOSSY = 'masked as text, so its binary parts are not the real bytes';

const encoder = new TextEncoder();

/** Without its NULs, UTF-16 text reads as plain text. */
function mayHoldSecret(bytes: Bytes, lens: Lens): boolean {
  const raw = toByteString(bytes);
  const readings = new Set([raw.replaceAll('\0', ''), new TextDecoder().decode(bytes)]);
  return COMPRESSED.test(raw) || readings.values().some((text) => lens.text(text) !== text);
}

/** With no lens, reading the result back gives the same bytes. */
export function writeBody(message: Message, lens: Lens | undefined): WrittenBody {
  const { bytes, incomplete } = message.body;
  const size = bytes.length;
  const _incomplete = incomplete && (lens?.text(incomplete) ?? incomplete);
  if (size === 0) return incomplete ? { size: -1, _incomplete } : { size, text: '' };
  const text = bodyText(message);
  const masked = lens ? lens.body(message, text) : text;
  // The lens blanks a byte range, in which secrets cannot be recognised.
  if (masked === '' && text !== '') return { size, _incomplete: WITHHELD };
  if (masked !== undefined && masked !== text) {
    const loss = masked.includes('\uFFFD') && exactText(bytes) === undefined ? LOSSY : undefined;
    return { size: encoder.encode(masked).length, text: masked, _incomplete: _incomplete ?? loss };
  }
  if (text !== undefined && text === exactText(bytes)) return { size, text, _incomplete };
  // Part of a binary body, or one that is still compressed, cannot be checked.
  if (lens && (incomplete || mayHoldSecret(bytes, lens))) return { size, _incomplete: WITHHELD };
  return { size, text: bytes.toBase64(), encoding: 'base64', _incomplete };
}
