import { decodePercent } from '../secrets/escapes.ts';
import { addressesIn, addressesInStyle, looksLikeAddress } from './addresses.ts';
import { type Look, type Risk, riskOfLook } from './labels.ts';
import type { Sightings } from './sighting.ts';

const ONE_ADDRESS =
  /^(?:(?:xlink:|ng-|data-)?(?:href|src)|background|cite|classid|code|codebase|data|dynsrc|lowsrc|longdesc|icon|implementation|manifest|poster|(?:data-)?hx-get|data-url)$/;
const ADDRESS_LIST = /^(?:ping|archive|profile|attributionsrc)$/;
const SOURCE_SET = /^(?:image|data-)?srcset$/;
const WRITING = /^(?:data-)?hx-(post|put|patch|delete)$/;
const NEVER_AN_ADDRESS = /^(?:class|id|type|d|pattern|placeholder|accept|xmlns(?::.*)?|itemtype)$/;
const DATA_DOCUMENT = /^data:(?:text\/html|image\/svg\+xml|application\/xhtml\+xml)([^,]{0,100}),/i;

export interface ElementFacts extends Look {
  tag: string;
  attributes: Readonly<Record<string, string>>;
}

/** The address in the value of a `Refresh` header, or of its `meta` tag. */
export function refreshTarget(value: string): string | undefined {
  return /^\s*[\d.]+\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i.exec(value.slice(0, 2100))?.[1];
}

function riskOf({ attributes, ...look }: ElementFacts): Risk | undefined {
  const method = attributes['data-method'] ?? attributes['data-turbo-method'] ?? 'get';
  const asksFirst =
    Object.keys(attributes).some((name) => name.endsWith('-confirm')) || /\bconfirm\(/.test(attributes.onclick ?? '');
  if (asksFirst || /^delete$/i.test(method)) return 'destructive';
  return riskOfLook(look) ?? (/^get$/i.test(method) ? undefined : 'changing');
}

function dataDocument(address: string): string | undefined {
  const [head, options = ''] = DATA_DOCUMENT.exec(address) ?? [];
  if (head === undefined) return undefined;
  const content = decodePercent(address.slice(head.length));
  try {
    return options.includes('base64') ? atob(content) : content;
  } catch {
    return undefined;
  }
}

/** Adds what one element leads to, whether it comes from a response or from a live page. */
export function readElement(element: ElementFacts, { found, scripts, markup }: Sightings): void {
  const { tag, attributes } = element;
  // An icon's own file is harmless, whatever the icon shows.
  const risk = /^(?:img|script|link|source|use|image)$/.test(tag) ? undefined : riskOf(element);
  for (const [name, given] of Object.entries(attributes)) {
    const value = given.trim();
    if (value === '' || NEVER_AN_ADDRESS.test(name)) continue;
    const via = `${tag} ${name}`;
    const add = (addresses: readonly (string | undefined)[], more?: { isGuess?: boolean; method?: string }): void => {
      for (const address of addresses) if (address) found.push({ address, via, risk, ...more });
    };
    const inner = name === 'srcdoc' ? value : dataDocument(value);
    const writes = WRITING.exec(name)?.[1];

    if (inner !== undefined) markup.push(inner);
    else if (/^javascript:/i.test(value)) scripts.push({ source: decodePercent(value.slice(11)), risk });
    else if (name.startsWith('on')) scripts.push({ source: value, risk });
    else if (ONE_ADDRESS.test(name)) add([value]);
    else if (ADDRESS_LIST.test(name)) add(value.split(/[\s,]+/));
    else if (SOURCE_SET.test(name)) add(value.split(/,\s|(?<=\d[wx]),/).map((one) => one.trim().split(/\s/, 1)[0]));
    else if (name === 'style') add(addressesInStyle(value));
    else if (writes) add([value], { isGuess: true, method: writes.toUpperCase() });
    else if (name === 'action' || name === 'formaction') {
      const method = attributes.formmethod ?? attributes.method ?? (tag === 'isindex' ? 'get' : undefined);
      // The tab submits a form with its fields, so the bare address of one that reads would be a request too many.
      if (!(tag === 'form' && /^get$/i.test(method ?? 'get')))
        add([value], { isGuess: true, method: method?.toUpperCase() });
    } else if (name === 'content' && /^refresh$/i.test(attributes['http-equiv'] ?? '')) add([refreshTarget(value)]);
    else if (name === 'content') add(addressesIn(value), { isGuess: true });
    else if (looksLikeAddress(value)) add([value], { isGuess: true });
    else if (/^[{[]/.test(value)) scripts.push({ source: value, risk });
  }
}
