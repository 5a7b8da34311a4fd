import { SaxesParser } from 'saxes';
import type { ScopeRule } from '../engagement.ts';
import { errorMessage } from '../errors.ts';
import { splitLiteralOrigin } from './pattern.ts';
import type { Entry } from './preview.ts';

const MAX_DEPTH = 100;

/** Only the context's own children count: other parts of the file have regular expressions too. */
const CONTEXT_PATH = 'configuration/context';

export function readZapContext(text: string): Entry[] {
  const fields = readContextFields(text);
  const isOff = fields.some(({ name, value }) => name === 'inscope' && value.toLowerCase() === 'false');
  return fields.flatMap(({ name, value }): Entry[] => {
    if (value === '' || (name !== 'incregexes' && name !== 'excregexes')) return [];
    if (isOff) return [{ text: value, reason: 'The context is not marked "In Scope" in ZAP.' }];
    return [ruleFor(name === 'incregexes' ? 'include' : 'exclude', value)];
  });
}

/** ZAP writes a site as its origin and `.*`. Taken at its word, that would run on into other hosts and ports. */
function ruleFor(effect: ScopeRule['effect'], source: string): ScopeRule {
  const site = effect === 'include' ? splitLiteralOrigin(source) : undefined;
  if (site?.rest === '/.*') return { effect, text: site.origin };
  if (site?.rest === '.*') return { effect, text: /:\d+$/.test(site.origin) ? site.origin : `${site.origin}:*` };
  return { effect, text: `regex: ${source}` };
}

function readContextFields(text: string): { name: string; value: string }[] {
  const fields: { name: string; value: string }[] = [];
  const open: string[] = [];
  let contexts = 0;
  let value = '';
  // This parser never reads a DTD, so it expands no entity but XML's own five.
  const parser = new SaxesParser();
  parser.on('opentag', ({ name }) => {
    if (open.push(name) > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} deep.`);
    value = '';
  });
  parser.on('text', (part) => (value += part));
  parser.on('cdata', (part) => (value += part));
  parser.on('closetag', ({ name }) => {
    if (open.length === 2 && open.join('/') === CONTEXT_PATH) contexts++;
    open.pop();
    if (open.length === 2 && open.join('/') === CONTEXT_PATH) fields.push({ name, value: value.trim() });
  });
  try {
    parser.write(text).close();
  } catch (error) {
    throw new Error(`The XML cannot be read: ${errorMessage(error)} Export the context again.`, { cause: error });
  }
  if (contexts !== 1) throw new Error('This XML is not one ZAP context. In ZAP, use File > Export Context.');
  return fields;
}
