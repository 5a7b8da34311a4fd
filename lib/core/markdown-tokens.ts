import { Lexer, type Token } from 'marked';

/** Deeper than any real answer nests. Below it, tokens are shown as they were written. */
export const MAX_DEPTH = 24;

export function lexMarkdown(text: string): Token[] {
  try {
    return Lexer.lex(text, { gfm: true, breaks: true });
  } catch {
    // Thousands of nested quotes overflow the lexer's stack.
    return [{ type: 'code', raw: text, text }];
  }
}

/** More text can change the last block, and join it to the one before the blank line above it. */
const OPEN_TOKENS = 3;

/** For a text that grows: the blocks of `earlier` that are settled are not read again. */
export function lexGrowing(text: string, earlier: readonly Token[]): Token[] {
  const settled = earlier.slice(0, -OPEN_TOKENS);
  const start = settled.map(({ raw }) => raw).join('');
  return text.startsWith(start) ? [...settled, ...lexMarkdown(text.slice(start.length))] : lexMarkdown(text);
}
