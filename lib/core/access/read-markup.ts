import { Parser } from 'htmlparser2';
import { isVolatile } from '../compare/volatile.ts';
import { isCsrfName } from '../identities/places.ts';
import { parseJson } from '../select/json.ts';
import { readJson } from './read-json.ts';
import { type Fact, MOST_FACTS, type Reading } from './reading.ts';

const MAX_DEPTH = 512;
const PLACE_DEPTH = 4;
const UNSEEN = /^(?:script|style|svg|template|noscript)$/;
const FRAME_TAG = /^(?:nav|aside|button|label|option|legend|th|dt|title|dialog)$/;
const FRAME_ROLE = /^(?:navigation|banner|contentinfo|menu|menubar|button)$/;
const FRAME_CLASS =
  /(?:^|\s)(?:(?:site|top|main|user)[-_]?(?:nav|bar|menu)|nav|navbar|sidebar|breadcrumbs?|whoami|current-user|btn|button)(?:\s|$)/i;
const GREETING = /\b(?:(?:signed|logged)[ -]in(?: as)?|viewing as)\b|^(?:hello|hi|hey|welcome)\b/i;
const LINK_ATTRIBUTE = /^(?:href|action|src|formaction|data-(?:url|href|link|src)|hx-\w+)$/;

interface Open {
  tag: string;
  name: string;
  inFrame: boolean;
  inContent: boolean;
  unseen: boolean;
  holdsJson: boolean;
}

function enter(tag: string, attributes: Record<string, string>, parent: Open | undefined): Open {
  const { id = '', class: classes = '', role = '', type = '' } = attributes;
  const inContent = parent?.inContent === true || /^(?:main|article|section)$/.test(tag);
  const isFrame =
    FRAME_TAG.test(tag) ||
    FRAME_ROLE.test(role) ||
    (!/^(?:html|body)$/.test(tag) && FRAME_CLASS.test(`${id} ${classes}`)) ||
    (!inContent && [tag, id].some((word) => word === 'header' || word === 'footer'));
  return {
    tag,
    name: `${tag}.${classes.split(' ', 1)[0]}`,
    inContent,
    inFrame: isFrame || parent?.inFrame === true,
    unseen: UNSEEN.test(tag) || parent?.unseen === true,
    holdsJson: tag === 'script' && type === 'application/json',
  };
}

/** Reads HTML or XML as the texts that a person would see, and the values in its fields. */
export function readMarkup(markup: string): Reading {
  const isXml = /^\s*<\?xml/.test(markup) && !/<html/i.test(markup.slice(0, 500));
  const headings: string[] = [];
  const reading: Reading = { facts: [], links: [], headings };
  const open: Open[] = [];
  let pending = '';
  let previous: Fact | undefined;

  const add = (text: string, name?: string): void => {
    if (text === '' || reading.facts.length >= MOST_FACTS) return;
    // "Signed in as" is often followed by the name in an element of its own.
    const greeted = previous !== undefined && /(?:\bas|^hello|^hi|^welcome(?: back)?)[,:]?$/i.test(previous.text);
    const isFrame = open.at(-1)?.inFrame === true || (text.length < 80 && GREETING.test(text)) || greeted;
    const place = open.slice(-PLACE_DEPTH).map((element) => element.name);
    const element = open.at(-1)?.tag;
    const label =
      name ??
      (element === 'address' || (isXml && element)
        ? element
        : previous && previous.text.length < 30
          ? previous.text
          : '');
    previous = { text, label, place: place.join(' '), role: isFrame ? 'frame' : 'data' };
    reading.facts.push(previous);
  };
  const flush = (): void => {
    const [text, element] = [pending.trim(), open.at(-1)];
    pending = '';
    if (element?.holdsJson) reading.facts = reading.facts.concat(readJson(parseJson(text) ?? null).facts);
    if (element?.unseen || text === '') return;
    if (open.slice(-3).some(({ tag }) => /^(?:title|h[1-4]|legend)$/.test(tag))) headings.push(text);
    add(text);
  };

  const parser: Parser = new Parser({
    ontext: (text) => void (pending += text),
    onclosetag: () => {
      flush();
      open.pop();
    },
    onopentag: (tag, attributes) => {
      flush();
      // The parser's time grows with the square of the depth, and no real page is this deep.
      if (open.push(enter(tag, attributes, open.at(-1))) > MAX_DEPTH) return parser.pause();
      for (const [name, value] of Object.entries(attributes)) if (LINK_ATTRIBUTE.test(name)) reading.links.push(value);
      const { type = 'text', name = '', value = '', content = '' } = attributes;
      if (tag === 'meta' && attributes['http-equiv']?.toLowerCase() === 'refresh')
        reading.forwardsTo = /^[0-3]\s*;\s*url=(.*)/i.exec(content)?.[1];
      if (tag !== 'input') return;
      if (type === 'password') reading.asksPassword = true;
      const isShown = !/^(?:hidden|submit|button|checkbox|radio|reset)$/.test(type);
      if (isShown && !isCsrfName(name) && !isVolatile(name, false)) add(value.trim(), name);
    },
  });
  parser.end(markup);
  flush();
  return reading;
}
