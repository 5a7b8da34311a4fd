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
