import { decodeHTMLAttribute } from 'entities';
import { QuoteType, Tokenizer } from 'htmlparser2';

/** Elements in which a tag is only text until they are closed. */
const RAW_TEXT = new Set('script style title textarea xmp noscript noembed noframes iframe template'.split(' '));

/** Where in a page a piece of text stands. `before` is what precedes it in its script or its attribute, decoded. */
export type Context =
  | { kind: 'text'; closer: string }
  | { kind: 'tag' }
  | { kind: 'script'; before: string }
  | { kind: 'attribute'; tag: string; name: string; quote: string; before: string };

const QUOTES = new Map([
  [QuoteType.Double, '"'],
  [QuoteType.Single, "'"],
]);

function ignore(): void {}

export function contextAt(html: string, at: number): Context {
  let found: Context | undefined;
  let raw: { name: string; start: number } | undefined;
  let [tag, name, valueStart] = ['', '', -1];
  const holds = (start: number, end: number): boolean => found === undefined && start <= at && at < end;
  const inTag = (start: number, end: number): string => {
    if (!raw && holds(start, end)) found = { kind: 'tag' };
    return html.slice(start, end).toLowerCase();
  };
  const inText = (start: number, end: number, closer = ''): void => {
    if (!holds(start, end)) return;
    if (raw?.name === 'script') found = { kind: 'script', before: html.slice(raw.start, at) };
    else found = { kind: 'text', closer: closer + (raw ? `</${raw.name}>` : '') };
  };
  const opened = (end: number): void => {
    if (RAW_TEXT.has(tag)) raw ??= { name: tag, start: end + 1 };
  };

  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      onopentagname: (start, end) => (tag = inTag(start, end)),
      onattribname: (start, end) => ([name, valueStart] = [inTag(start, end), -1]),
      onattribdata: (start) => (valueStart = valueStart < 0 ? start : valueStart),
      onattribend(type, end) {
        if (valueStart < 0 || !holds(valueStart, end)) return;
        if (raw) return inText(valueStart, end);
        const before = decodeHTMLAttribute(html.slice(valueStart, at));
        found = { kind: 'attribute', tag, name, quote: QUOTES.get(type) ?? '', before };
      },
      onopentagend: opened,
      onselfclosingtag: opened,
      onclosetag(start, end) {
        if (html.slice(start, end).toLowerCase() === raw?.name) raw = undefined;
      },
      ontext: inText,
      oncomment: (start, end) => inText(start, end, '-->'),
      oncdata: (start, end) => inText(start, end),
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onattribentity: ignore,
      ontextentity: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return found ?? { kind: 'text', closer: '>' };
}

const CLOSED_PIECE = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`|\/\/.*\n|\/\*[^]*?\*\/|(["'`]|\/[/*])/g;

/** The quote or the comment that is still open at the end of some JavaScript, or nothing in plain code. */
export function openedIn(code: string): string {
  for (const { 1: opener, index } of code.matchAll(CLOSED_PIECE)) {
    // A quote that its line leaves open was part of a regular expression.
    const isStray = (opener === '"' || opener === "'") && code.includes('\n', index);
    if (opener !== undefined && !isStray) return opener;
  }
  return '';
}
