import { RE2JS } from 're2js';
import { errorMessage } from '../errors.ts';

/** A decoded path can hold a line break, which must not stop `.*`. */
export const PATTERN_FLAGS = RE2JS.CASE_INSENSITIVE | RE2JS.DOTALL;

const MAX_PROGRAM_SIZE = 20_000;

/** A case-insensitive regular expression that runs in linear time. */
export interface Pattern {
  source: string;
  foundIn(text: string): boolean;
  matchesAll(text: string): boolean;
}

export function compilePattern(source: string): Pattern {
  const compiled = compile(source);
  if (compiled.programSize() > MAX_PROGRAM_SIZE) {
    throw new Error(`The regular expression "${source}" is too large. Use smaller repeat counts, or several rules.`);
  }
  return { source, foundIn: (text) => compiled.test(text), matchesAll: (text) => compiled.testExact(text) };
}

function compile(source: string): RE2JS {
  const refusal = (cause: string): string => `The regular expression "${source}" cannot be used: ${cause}`;
  // Java reads && in a class as an intersection, and RE2 would silently read two ampersands.
  if (/\[[^\]]*&&/.test(source)) throw new Error(refusal('it has && in a class. List the characters instead.'));
  try {
    return RE2JS.compile(source, PATTERN_FLAGS);
  } catch (error) {
    throw new Error(refusal(explain(source, error)), { cause: error });
  }
}

function explain(source: string, error: unknown): string {
  if (/\(\?<?[=!]/.test(source)) return 'look-around cannot run in linear time. Write an include and an exclusion.';
  if (/\\([1-9]|k<)/.test(source)) return 'a back-reference cannot run in linear time. Spell out the repeated part.';
  return `${errorMessage(error).replace('error parsing regexp: ', '')}. Correct it, in RE2 syntax.`;
}

/** Burp and ZAP accept these escapes too. */
export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Writes blanks as escapes, so that a pattern is one word on one line. */
export function withoutBlanks(source: string): string {
  return source.replace(/\\Q(.*?)(?:\\E|$)|\\?(\s)|\\./gs, (token, quoted?: string, blank?: string) => {
    if (blank !== undefined) return `\\x{${blank.charCodeAt(0).toString(16)}}`;
    return quoted !== undefined && /\s/.test(quoted) ? withoutBlanks(escapePattern(quoted)) : token;
  });
}

/** Splits a URL pattern that starts with one spelled-out origin, in which an unescaped dot is taken for a dot. */
export function splitLiteralOrigin(source: string): { origin: string; rest: string } | undefined {
  const escaped = source.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (token, quoted?: string) => {
    return quoted === undefined ? token.replace(/^\\([/:-])$/, '$1') : escapePattern(quoted);
  });
  const [, origin, rest = ''] = /^\^?(https?:\/\/[\w-]+(?:\\?\.[\w-]+)*(?::\d+)?)(\/.*|\.\*|)$/is.exec(escaped) ?? [];
  return origin === undefined ? undefined : { origin: origin.replaceAll('\\', ''), rest };
}
