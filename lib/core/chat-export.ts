import type { MarkedToken, Token } from 'marked';
import { type ChatItem, SHORTENINGS } from './chat.ts';
import { lexMarkdown, MAX_DEPTH } from './markdown-tokens.ts';
import { code, codeBlock, inline, prose } from './reports/markdown-text.ts';

/** Masks, and names control characters. */
type Clean = (text: string) => string;

// oxlint-disable-next-line typescript/no-unsafe-type-assertion -- only extensions make other tokens, and we use none
const known = (token: Token): MarkedToken => token as MarkedToken;

function indented(text: string, first: string, rest = first): string {
  return first + text.replaceAll('\n', `\n${rest}`);
}

/** Text that has yet to be escaped, or Markdown that is ready. */
type Piece = string | { markup: string };

const EMPHASIS = { strong: { markup: '**' }, em: { markup: '*' } };

function piecesOf(token: MarkedToken, asCode: (text: string) => string, depth: number): Piece[] {
  if (depth > MAX_DEPTH || token.type === 'link' || token.type === 'image') return [token.raw];
  if (token.type === 'br') return ['\n'];
  if (token.type === 'codespan' && token.text.trim()) return [{ markup: asCode(token.text) }];
  if (!('tokens' in token) || !token.tokens) return ['text' in token ? token.text : token.raw];
  const inner = token.tokens.flatMap((child) => piecesOf(known(child), asCode, depth + 1));
  return token.type === 'strong' || token.type === 'em'
    ? [EMPHASIS[token.type], ...inner, EMPHASIS[token.type]]
    : inner;
}

/** Neighbouring texts are escaped as one, and code spans are kept apart, so that no two pieces join into markup. */
function linesOf(tokens: readonly Token[], asCode = code): string[] {
  const pieces: Piece[] = [];
  for (const piece of tokens.flatMap((token) => piecesOf(known(token), asCode, 0))) {
    const last = pieces.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') pieces[pieces.length - 1] = last + piece;
    else pieces.push(piece);
  }
  return pieces
    .map((piece) => (typeof piece === 'string' ? piece.replaceAll(/\S(?:[^\n]*\S)?/g, inline) : piece.markup))
    .map((text, index, all) => (text.startsWith('`') && all[index - 1]?.endsWith('`') ? ` ${text}` : text))
    .join('')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

/** A `|` ends a cell even within code. */
function codeInCell(text: string): string {
  return text.split('|').map(code).join('&#124;');
}

function block(token: MarkedToken, depth: number): string {
  if (depth > MAX_DEPTH) return prose(token.raw);
  switch (token.type) {
    case 'heading':
      return `### ${linesOf(token.tokens).join(' ')}`;
    case 'code':
    case 'html':
      return codeBlock(token.text.trimEnd(), '');
    case 'blockquote':
      return indented(blocks(token.tokens, depth + 1), '> ');
    case 'list':
      return token.items
        .map(({ tokens, task, checked }, index) => {
          const marker = token.ordered ? `${index + 1}. ` : '- ';
          const box = task ? (checked ? '☑ ' : '☐ ') : '';
          const [first = '', ...rest] = parts(tokens, depth + 1);
          // A box before a fence would keep it from opening, and its content would be read as Markdown.
          const content = [...(box && /^(?:```|[>#|\d-])/.test(first) ? [box, first] : [box + first]), ...rest];
          return indented(content.join('\n\n'), marker, ' '.repeat(marker.length));
        })
        .join('\n');
    case 'table': {
      const [head = [], ...rows] = [token.header, ...token.rows].map((row) =>
        row.map((cell) => linesOf(cell.tokens, codeInCell).join(' ')),
      );
      return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
    }
    case 'checkbox':
      return '';
    default:
      return linesOf([token]).join('  \n');
  }
}

function parts(tokens: readonly Token[], depth: number): string[] {
  return tokens.map((token) => block(known(token), depth)).filter(Boolean);
}

function blocks(tokens: readonly Token[], depth: number): string {
  return parts(tokens, depth).join('\n\n');
}

function describe(item: ChatItem, clean: Clean): string[] {
  const quoted = (text: string): string => codeBlock(clean(text), '');
  switch (item.kind) {
    case 'user':
      return [
        '## You',
        prose(clean(item.text)),
        ...item.attachments.flatMap(({ label, text }) => [`**Attached:** ${inline(clean(label))}`, quoted(text)]),
      ];
    case 'assistant':
      return [item.parentId === undefined ? '## Agent' : '**Sub-task**', blocks(lexMarkdown(clean(item.text)), 0)];
    case 'tool':
      return [
        `**Tool** ${code(clean(item.tool))}: ${item.status}${item.byAgent ? ', by the outside agent' : ''}`,
        quoted(item.args),
        item.result === undefined ? '' : quoted(item.result),
      ];
    case 'retry':
      return [`**Retried:** ${inline(clean(item.cause))}`];
    case 'reasoning':
      return ['**Reasoning**', prose(clean(item.text))];
    case 'compaction':
    case 'cut':
      return [`**${SHORTENINGS[item.kind]}**`, quoted(item.text)];
    case 'notice':
      return ['**Notice**', prose(clean(item.text))];
    case 'error':
      return ['**Error**', prose(clean(item.text))];
  }
}

/** An answer keeps its headings, lists, tables, emphasis and code. Nothing in the file is HTML, a link or an image. */
export function chatToMarkdown(title: string, items: readonly ChatItem[], clean: Clean): string {
  const byParent = Map.groupBy(items, ({ parentId }) => parentId);
  const write = (item: ChatItem): string => describe(item, clean).filter(Boolean).join('\n\n');
  const sections = (byParent.get(undefined) ?? []).flatMap((item) => {
    const nested = byParent.get(item.id)?.map(write);
    return nested ? [write(item), indented(nested.join('\n\n'), '> ')] : write(item);
  });
  return `${[`# ${inline(clean(title))}`, ...sections].join('\n\n')}\n`;
}
