import { escapeUTF8 } from 'entities/escape';

/** HTML of our own. Any plain string is text. */
export interface Markup {
  readonly html: string;
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

function toHtml(content: Content): string {
  if (content === false || content === undefined) return '';
  if (typeof content !== 'object') return escapeUTF8(String(content));
  return 'html' in content ? content.html : content.map(toHtml).join('');
}

/** A template that escapes whatever is put into it, unless that came from another. */
export function markup(literals: TemplateStringsArray, ...contents: Content[]): Markup {
  return { html: literals.map((literal, index) => literal + toHtml(contents[index])).join('') };
}
