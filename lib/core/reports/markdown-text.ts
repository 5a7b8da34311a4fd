const SYNTAX = /[\\`*_[\]<>&~#${}]/g;
const BLOCK_START = /^(\d*)([-+=:]|(?<=\d)[.)](?= |$))/;
/** Renderers make links of addresses and mentions even where they are escaped, but never within code. */
const LINK_LIKE = /:\/\/|www\.|@|\{\{secret:/i;

function backticksFor(text: string, least: number): string {
  const longest = text.matchAll(/`+/g).reduce((most, [run]) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

/** Not for a table's cell, which a `|` ends even within code. */
export function code(text: string): string {
  const content = text.replaceAll('\n', ' ').trim();
  if (content === '') return '';
  const ticks = backticksFor(content, 1);
  return ticks.length > 1 ? `${ticks} ${content} ${ticks}` : ticks + content + ticks;
}

export function codeBlock(text: string, language = 'http'): string {
  const fence = backticksFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Text on one line, which stays text in a heading, a list and a table. */
export function inline(text: string): string {
  return text
    .trim()
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/[^ |]+/g, (word) => (LINK_LIKE.test(word) ? code(word) : word.replace(SYNTAX, '\\$&')))
    .replaceAll('|', '&#124;')
    .replace(BLOCK_START, '$1\\$2');
}

/** Keeps the text's lines and paragraphs. `indent` holds them within a list's item. */
export function prose(text: string, indent = ''): string {
  return text
    .split('\n')
    .map(inline)
    .join('\n')
    .trim()
    .split(/\n{2,}/)
    .map((paragraph) => paragraph.replaceAll('\n', `  \n${indent}`))
    .join(`\n\n${indent}`);
}
