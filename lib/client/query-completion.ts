import type { ExchangeSummary } from '../core/exchange.ts';
import { type FieldName, QUERY_FIELDS } from '../core/query/fields.ts';
import { splitUrl } from './format.ts';

const MOST_OFFERED = 20;
const LONGEST_VALUE = 200;

export interface Completion {
  /** Takes the place of the word at the caret. */
  text: string;
  hint?: string;
}

export interface Word {
  start: number;
  end: number;
  field: FieldName | undefined;
  /** What stands before the caret, after the field if there is one. */
  typed: string;
}

const FIXED_VALUES: Partial<Record<FieldName, readonly string[]>> = {
  status: ['2xx', '3xx', '4xx', '5xx', '>=400', '200', '401', '403', '404', '0'],
  source: ['browser', 'agent', 'tester', 'import'],
  since: ['5m', '1h', '1d', '1w'],
};

const RECORDED_VALUES: Partial<Record<FieldName, (row: ExchangeSummary) => readonly string[]>> = {
  host: ({ url }) => [splitUrl(url).host],
  path: ({ url }) => [URL.parse(url)?.pathname ?? ''],
  method: ({ method }) => [method],
  type: ({ mediaType, resourceType }) => [mediaType, resourceType],
  identity: ({ identity = '' }) => [identity],
  tag: ({ annotation }) => annotation?.tags ?? [],
};

/** `undefined` within quotes or a regular expression, where nothing is completed. */
export function wordAt(query: string, caret: number): Word | undefined {
  const before = query.slice(0, caret).replaceAll(/"(?:[^"\\]|\\.)*"/g, (quoted) => '~'.repeat(quoted.length));
  const word = (before.split(/[\s(]/).at(-1) ?? '').replace(/^-+/, '');
  if (before.includes('"') || /[~)]/.test(word)) return undefined;
  const field = QUERY_FIELDS.find(({ name }) => word.toLowerCase().startsWith(`${name}:`))?.name;
  const end = caret + query.slice(caret).search(/[\s)]|$/);
  return { start: caret - word.length, end, field, typed: field ? word.slice(field.length + 1) : word };
}

function quote(value: string): string {
  return /[\s"()]|^~/.test(value) ? `"${value.replaceAll(/["\\]/g, '\\$&')}"` : value;
}

/** Values come from the recorded traffic, of which `sample` gives the newest matches of a query. */
export async function completionsFor(
  { field, typed }: Word,
  sample: (query: string) => Promise<readonly ExchangeSummary[]>,
): Promise<Completion[]> {
  const wanted = typed.toLowerCase();
  if (field === undefined) {
    return QUERY_FIELDS.filter(({ name }) => name.startsWith(wanted) || name.includes(`.${wanted}`)).map(
      ({ name, description }) => ({ text: `${name}:`, hint: description }),
    );
  }
  const read = RECORDED_VALUES[field];
  const values = read
    ? (await sample(`${field}:${typed === '' ? '~.' : quote(typed)}`)).flatMap(read)
    : (FIXED_VALUES[field] ?? []);
  return [...new Set(values)]
    .filter((value) => value !== '' && value.length <= LONGEST_VALUE)
    .filter((value) => value.toLowerCase().includes(wanted) && value.toLowerCase() !== wanted)
    .slice(0, MOST_OFFERED)
    .map((value) => ({ text: `${field}:${quote(value)}` }));
}

/** A finished term is followed by a space, and a field by its value. */
export function complete(query: string, { start, end, field }: Word, { text }: Completion): [string, caret: number] {
  const after = query.slice(end);
  const upToCaret = query.slice(0, start) + text + (field !== undefined && after === '' ? ' ' : '');
  return [upToCaret + after, upToCaret.length];
}
