export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** Starts a string that stands for a bare literal. It is a noncharacter, which real text does not hold. */
const BARE = '\uFDD0';
const TOKEN = /"[^"\\]*(?:\\[^][^"\\]*)*"?|(?:[-\d]|\{\{secret:\d+\}\})(?:[-+.\deE]|\{\{secret:\d+\}\})*/g;
const HANDLE = /\{\{secret:/;
const HANDLE_OR_LONG_NUMBER = /\{\{secret:|\d{16}/;
const HIJACKING_GUARD = /^\s*(?:\)\]\}',?|while\(1\);|for ?\(;;\);)/;

function parse(text: string, bare: RegExp): Json | undefined {
  try {
    const json = text.replace(HIJACKING_GUARD, '');
    if (!bare.test(json)) return JSON.parse(json);
    return JSON.parse(
      json.replace(TOKEN, (token) => (token[0] !== '"' && bare.test(token) ? `"${BARE}${token}"` : token)),
    );
  } catch {
    return undefined;
  }
}

/** `undefined` for other text. It takes a handle where masking has put one in a number's place. */
export function parseJson(text: string): Json | undefined {
  return parse(text, HANDLE);
}

/** The same, but numbers that a double would round are kept as they were written, for `showJson`. */
export function parseExactJson(text: string): Json | undefined {
  return parse(text, HANDLE_OR_LONG_NUMBER);
}

export function showJson(value: Json): string {
  try {
    return JSON.stringify(value).replace(/"\uFDD0([^"]*)"/g, '$1');
  } catch {
    return '[nested too deeply to show]';
  }
}

export function jsonType(value: Json): string {
  if (value === null) return 'null';
  if (typeof value === 'string' && value.startsWith(BARE)) return 'number';
  return Array.isArray(value) ? 'array' : typeof value;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** One step of a JSON path. */
export function pathStep(key: string | number): string {
  if (typeof key === 'number') return `[${key}]`;
  return /^[a-z_]\w*$/i.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}
