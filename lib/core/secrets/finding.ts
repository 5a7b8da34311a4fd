import { holdsHandle, type Span } from './handle.ts';
import type { Kind } from './names.ts';
import { isCredential } from './randomness.ts';

/** A text with more credentials than this is withheld whole. */
const MAX_FINDINGS = 100_000;

/** A credential found by position or shape. An empty span teaches a value that the text holds only in encoded form. */
export interface Finding extends Span {
  /** With the escapes of its position undone. */
  value: string;
  kind: Kind;
  label: string;
  /** It reads as a message or a template, so it counts only if the tester has really sent it. */
  doubtful?: boolean;
}

/** What has been found in one text. */
export class Findings {
  readonly all: Finding[] = [];
  /** Set when a credential's name is followed by an escape, so that the next layer is worth decoding. */
  hasEscapedName = false;
  /** How far curl commands have been read, so that none is read twice. */
  curlEnd = 0;

  get full(): boolean {
    return this.all.length >= MAX_FINDINGS;
  }

  /** Keeps the finding if its value suits a position of that kind and is not masked already. */
  offer(finding: Finding, position: Kind = finding.kind): boolean {
    if (this.full || holdsHandle(finding.value) || !isCredential(position, finding.value)) return false;
    this.all.push(finding);
    return true;
  }

  /** Adds a less exact reading of the same text, except where it only reads the same value again. */
  merge(others: Findings): void {
    if (others.all.length === 0) return;
    const starts = new Set(this.all.map(({ start }) => start));
    for (const finding of others.all) if (others.full || !starts.has(finding.start)) this.all.push(finding);
  }
}

/** Runs a sticky pattern at one position. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The first match of a global pattern from a position on, or the end of the text. */
export function indexOfPattern(pattern: RegExp, text: string, from: number): number {
  return matchAt(pattern, text, from)?.index ?? text.length;
}

/** Where the string literal that opens at `open` ends. One that was cut ends with its line. */
export function endOfString(text: string, open: number): number {
  const quote = text[open];
  for (let at = open + 1; at < text.length; at++) {
    const char = text[at];
    if (char === '\\') at++;
    else if (char === quote || char === '\n' || char === '\r') return at;
  }
  return text.length;
}
