import { selectAll } from 'css-select';
import { type AnyNode, type Document, DomHandler, type Element, isTag } from 'domhandler';
import * as dom from 'domutils';
import { Parser } from 'htmlparser2';
import { errorMessage } from '../errors.ts';
import { Effort } from './effort.ts';
import type { Selection } from './json-path.ts';

const MAX_CHARACTERS = 4 * 1024 * 1024;
const MAX_ELEMENTS = 200_000;
/** The parser's work for each tag grows with the depth. Browsers stop nesting here too. */
const MAX_DEPTH = 512;
const MAX_STEPS = 5_000_000;
const TOO_MUCH = 'That selector takes too much work on this body. Make it simpler, or use match.';

class BoundedHandler extends DomHandler {
  #elements = 0;

  override onopentag(name: string, attributes: Record<string, string>): void {
    if (this.tagStack.length > MAX_DEPTH)
      throw new Error(`The markup nests more than ${MAX_DEPTH} deep. Use match instead.`);
    if (++this.#elements > MAX_ELEMENTS)
      throw new Error(`The markup has more than ${MAX_ELEMENTS} elements. Use match instead.`);
    super.onopentag(name, attributes);
  }
}

function parseMarkup(text: string, xmlMode: boolean): Document {
  if (text.length > MAX_CHARACTERS) throw new Error('A selector takes at most 4 MiB of markup. Use match instead.');
  const handler = new BoundedHandler(undefined, { withStartIndices: true, withEndIndices: true, xmlMode });
  new Parser(handler, { xmlMode }).end(text);
  return handler.root;
}

/** The engine reaches the document only through its adapter, so charging there bounds any selector. */
export function selectElements(text: string, selector: string, xmlMode = false): Element[] {
  const root = parseMarkup(text, xmlMode);
  const effort = new Effort(MAX_STEPS, TOO_MUCH);
  const charged =
    <Args extends unknown[], Result>(read: (...args: Args) => Result) =>
    (...args: Args): Result => {
      const result = read(...args);
      effort.spend(1 + (typeof result === 'string' || Array.isArray(result) ? result.length >> 4 : 0));
      return result;
    };
  const adapter = {
    isTag: (node: AnyNode): node is Element => {
      effort.spend();
      return isTag(node);
    },
    getText: (node: AnyNode): string => {
      effort.spend(((node.endIndex ?? text.length) - (node.startIndex ?? 0)) >> 2);
      return dom.getText(node);
    },
    getAttributeValue: charged(dom.getAttributeValue),
    getChildren: charged(dom.getChildren),
    getName: charged(dom.getName),
    getParent: charged(dom.getParent),
    getSiblings: dom.getSiblings,
    prevElementSibling: charged(dom.prevElementSibling),
    hasAttrib: charged(dom.hasAttrib),
    removeSubsets: dom.removeSubsets,
    equals: charged((a: AnyNode, b: AnyNode) => a === b),
  };
  try {
    return selectAll<AnyNode, Element>(selector, root, { adapter, xmlMode });
  } catch (cause) {
    if (errorMessage(cause) === TOO_MUCH) throw cause;
    throw new Error(`Bad CSS selector: ${errorMessage(cause)}. Write it like form input[type=hidden].`, { cause });
  }
}

/** Matches are cut from the text as it is. Decoding their entities could spell out what masking has not seen. */
export function selectMarkup(text: string, selector: string, xmlMode: boolean): Selection {
  const elements = selectElements(text, selector, xmlMode);
  return {
    count: elements.length,
    at: (index) => {
      const [start, end] = [elements[index]?.startIndex ?? 0, elements[index]?.endIndex ?? text.length];
      return { label: `@${start}`, text: text.slice(start, end + 1).replace(/\s+/g, ' ') };
    },
  };
}
