import { decodeHTMLAttribute } from 'entities';
import { Tokenizer } from 'htmlparser2';

export interface Tag {
  name: string;
  attributes: Partial<Record<string, string>>;
  /** The opening tag as it is written. */
  source: string;
}

interface MarkupReader {
  /** Attributes are decoded only for the tags that are wanted. */
  wants(name: string): boolean;
  open(tag: Tag, start: number): void;
  close?(name: string, start: number): void;
  comment?(start: number, end: number): void;
}

const MAX_ATTRIBUTES = 100;

function ignore(): void {}

/** Reads tags without building a tree: a parser's stack of open elements takes quadratic time on hostile nesting. */
export function readMarkup(text: string, reader: MarkupReader): void {
  let tag: Tag | undefined;
  let [tagStart, count, attribute, value] = [0, 0, '', ''];
  const endTag = (end: number): void => {
    if (tag) reader.open({ ...tag, source: text.slice(tagStart, end + 1) }, tagStart);
    tag = undefined;
  };
  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      onopentagname(start, end) {
        const name = text.slice(start, end).toLowerCase();
        tag = reader.wants(name) ? { name, attributes: {}, source: '' } : undefined;
        [tagStart, count] = [start - 1, 0];
      },
      onattribname(start, end) {
        if (tag) [attribute, value] = [text.slice(start, end).toLowerCase(), ''];
      },
      onattribdata(start, end) {
        if (tag) value += text.slice(start, end);
      },
      onattribend() {
        if (tag && count++ < MAX_ATTRIBUTES) tag.attributes[attribute] ??= decodeHTMLAttribute(value);
      },
      onopentagend: endTag,
      onselfclosingtag: endTag,
      onclosetag: (start, end) => reader.close?.(text.slice(start, end).toLowerCase(), start - 2),
      oncomment: (start, end) => reader.comment?.(start, end),
      onattribentity: ignore,
      oncdata: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onprocessinginstruction: ignore,
      ontext: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(text);
  tokenizer.end();
}
