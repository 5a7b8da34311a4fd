import { exactText, fromByteString, toByteString } from '../body-text.ts';
import type { Bytes } from '../exchange.ts';
import type { BodyNotation } from '../workbench-api.ts';

const encoder = new TextEncoder();

export function hexEscape(byte: string): string {
  return `\\x${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
}

/** The plainest notation that shows these bytes without loss. */
export function notationFor(bytes: Bytes): BodyNotation {
  const text = exactText(bytes);
  if (text === undefined || /[^\P{Cc}\t\r\n]/u.test(text)) return 'escaped';
  if (!text.includes('\r')) return 'text';
  return /\r(?!\n)|(?<!\r)\n/.test(text) ? 'escaped' : 'crlf';
}

export function showBody(bytes: Bytes, notation: BodyNotation): string {
  if (notation !== 'escaped') {
    const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
    return notation === 'crlf' ? text.replaceAll('\r\n', '\n') : text;
  }
  return toByteString(bytes).replace(/[^\t\n -[\]-~]/g, (byte) => {
    if (byte === '\\') return '\\\\';
    return byte === '\r' ? '\\r' : hexEscape(byte);
  });
}

/** Never fails: a backslash that starts no escape stands for itself. */
export function typedBody(text: string, notation: BodyNotation): Bytes {
  if (notation !== 'escaped') return encoder.encode(notation === 'crlf' ? text.replace(/\r?\n/g, '\r\n') : text);
  const unescaped = toByteString(encoder.encode(text)).replace(
    /\\(?:x([\dA-Fa-f]{2})|[r\\])/g,
    (escape, hex?: string) => {
      if (hex !== undefined) return String.fromCharCode(Number.parseInt(hex, 16));
      return escape === '\\r' ? '\r' : '\\';
    },
  );
  return fromByteString(unescaped);
}
