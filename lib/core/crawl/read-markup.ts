import { Parser } from 'htmlparser2';
import { addressesIn, addressesInStyle } from './addresses.ts';
import { type ElementFacts, readElement } from './read-element.ts';
import { noSightings, type Sightings } from './sighting.ts';

const MOST_DOCUMENTS = 1000;
const MOST_NESTED_CHARACTERS = 2_000_000;
const MOST_ELEMENTS = 100_000;
const DEEPEST = 1000;
const LONGEST_LABEL = 200;
const END_MARK = /^\s*\/[.#]?([\w-]{1,50})\s*$/;
const ACTIVE = /^(?:script|form|button|select|iframe|frame)$/;

export interface MarkupReading extends Sightings {
  base?: string;
  /** Only a browser would show all that it leads to. */
  isActive: boolean;
  /** Which elements hold which. Pages from one template have the same. */
  outline: Set<string>;
}

interface OpenControl extends ElementFacts {
  depth: number;
}

function labelsIn(attributes: ElementFacts['attributes']): string[] {
  return ['aria-label', 'title', 'alt', 'value'].flatMap((name) => attributes[name] ?? []);
}

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[a-z]+/g) ?? [];

/** `<!-- /header -->` says where an element ends, and is no address. */
function marksAnEnd(comment: string, names: ReadonlySet<string>): boolean {
  const [, name] = END_MARK.exec(comment) ?? [];
  return name !== undefined && wordsIn(name).every((word) => names.has(word));
}

function readOne(html: string, reading: MarkupReading): void {
  const open: string[] = [];
  let control: OpenControl | undefined;
  let text = '';
  let elements = 0;
  /** The words in the tags, classes and ids so far. */
  const names = new Set<string>();
  const mention = (addresses: readonly string[], via: string, isGuess = true): void => {
    for (const address of addresses) reading.found.push({ address, via, isGuess });
  };
  const endText = (): void => {
    const inside = open.at(-1);
    if (inside === 'script') reading.scripts.push({ source: text });
    else if (inside === 'style') mention(addressesInStyle(text), 'style', false);
    // A link's text often repeats its address, and says less about it than the link does.
    else if (!control && text.includes('/')) mention(addressesIn(text.trim()), 'text', inside !== 'loc');
    text = '';
  };

  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        endText();
        reading.outline.add(`${open.at(-1)}>${tag} ${/^(?:input|select|textarea)$/.test(tag) ? attributes.name : ''}`);
        if (open.push(tag) > DEEPEST || ++elements > MOST_ELEMENTS) parser.pause();
        if (tag === 'base') reading.base ??= attributes.href;
        reading.isActive ||= ACTIVE.test(tag) || Object.keys(attributes).some((name) => name.startsWith('on'));
        const hints = `${attributes.class ?? ''} ${attributes.id ?? ''}`;
        for (const word of wordsIn(`${tag} ${hints}`)) names.add(word);
        const element = { tag, attributes, labels: labelsIn(attributes), hints };
        if (control && control.labels.length < 10) {
          control.labels.push(...element.labels);
          control.hints += ` ${hints}`;
        }
        const isControl = tag === 'a' || tag === 'button' || 'onclick' in attributes;
        if (isControl && !control) control = { ...element, labels: ['', ...element.labels], depth: open.length };
        else readElement(element, reading);
      },
      ontext(more) {
        text += more;
        if (control) control.labels[0] = (control.labels[0] + more).trimStart().slice(0, LONGEST_LABEL);
      },
      onclosetag() {
        endText();
        if (control?.depth === open.length) {
          readElement(control, reading);
          control = undefined;
        }
        open.pop();
      },
      oncomment(comment) {
        if (comment.includes('<')) reading.markup.push(comment);
        else if (!marksAnEnd(comment, names)) mention(addressesIn(comment), 'comment');
      },
      onprocessinginstruction: (_, instruction) => mention(addressesIn(instruction), 'doctype'),
      onend: endText,
    },
    { recognizeCDATA: true },
  );
  parser.end(html);
}

/** Reads the documents that are waiting in `markup`, and those inside them. */
export function readNested(reading: MarkupReading): MarkupReading {
  let left = (reading.markup[0]?.length ?? 0) + MOST_NESTED_CHARACTERS;
  for (const html of reading.markup.values().take(MOST_DOCUMENTS)) {
    left -= html.length;
    if (left < 0) break;
    readOne(html, reading);
  }
  return reading;
}

/** For HTML, SVG and any other XML, such as a sitemap or a feed. */
export function readMarkup(html: string): MarkupReading {
  return readNested({ ...noSightings(), markup: [html], isActive: false, outline: new Set() });
}
