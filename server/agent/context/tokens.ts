import type { ModelMessage } from 'ai';
import { textOf } from './turn-text.ts';

/** Roughly where tokenizers split. Unlike a count of bytes, it holds for ids and Base64 as well as for prose. */
const PIECE = / ?[A-Z_]?[a-z]{1,8}| ?[A-Z]{1,2}|\d{1,3}| ?[!-/:-@[-`{-~]{1,3}|\s{1,8}|[^]/g;
const FRAMING_TOKENS = 8;
/** A call's id and wrapping, which go with its result too. */
const CALL_TOKENS = 25;

/** An estimate, since each model has a tokenizer of its own. Overflow errors correct for the difference. */
export function countTokens(text: string): number {
  let count = 0;
  while (PIECE.test(text)) count++;
  return count;
}

export function messageTokens(message: ModelMessage): number {
  const parts = typeof message.content === 'string' ? [] : message.content;
  const unsaid = parts.map((part) => {
    if (part.type === 'reasoning') return countTokens(part.text);
    if (part.type === 'tool-call') return CALL_TOKENS + countTokens(part.toolName + JSON.stringify(part.input));
    return part.type === 'tool-result' ? CALL_TOKENS : 0;
  });
  return FRAMING_TOKENS + countTokens(textOf(message)) + sum(unsaid);
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** The start of the text, up to about this many tokens. */
export function firstTokens(text: string, tokens: number): string {
  const piece = new RegExp(PIECE);
  for (let count = 0; count < tokens; count++) if (!piece.test(text)) return text;
  // Half of an id would cite something else.
  const start = text.slice(0, piece.lastIndex);
  return (/^\d/.test(text.slice(piece.lastIndex)) ? start.replace(/[#FT]?\d{0,9}$/, '') : start).toWellFormed();
}
