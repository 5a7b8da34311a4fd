import Papa from 'papaparse';
import type { Entry } from './preview.ts';
import { splitTargets, targetEntry } from './targets.ts';

const WEB_TYPES = new Set(['url', 'domain', 'wildcard', 'cidr', 'ip_address', 'api']);
const MAX_TITLE_LINES = 50;

interface Header {
  offset: number;
  delimiter: string;
}

export function findHackerOneHeader(text: string): Header | undefined {
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g).take(MAX_TITLE_LINES)) {
    const delimiter = [',', ';', '\t', '|'].find((candidate) => {
      const names = line.split(candidate).map(nameOf);
      return names.includes('identifier') && names.includes('asset_type');
    });
    if (delimiter !== undefined) return { offset: index, delimiter };
  }
  return undefined;
}

function nameOf(cell: string): string {
  return (cell.toLowerCase().match(/[a-z\d]+/g) ?? []).join('_');
}

export function* readHackerOne(text: string, { offset, delimiter }: Header): Generator<Entry> {
  const table = text.slice(offset).replace(/\r\n?/g, '\n');
  const { data, errors } = Papa.parse<string[]>(table, { delimiter, newline: '\n', skipEmptyLines: 'greedy' });
  if (errors[0]) {
    throw new Error(`The CSV is broken near row ${(errors[0].row ?? 0) + 1}: ${errors[0].message}. Export it again.`);
  }
  const names = (data[0] ?? []).map(nameOf);
  if (!names.includes('eligible_for_submission')) {
    throw new Error('The CSV has no eligible_for_submission column to say what is out of scope. Export it again.');
  }
  for (const row of data.slice(1)) {
    const cell = (name: string): string => row[names.indexOf(name)]?.trim() ?? '';
    if (row.slice(names.length).some((extra) => extra.trim() !== '')) {
      const reason = 'The row has more cells than the header. Put quotes around a cell that holds several hosts.';
      yield { text: row.join(delimiter), reason, effect: 'exclude' };
    } else {
      yield* readAsset(cell('identifier'), nameOf(cell('asset_type')), cell('eligible_for_submission'));
    }
  }
}

function readAsset(identifier: string, type: string, eligible: string): Entry[] {
  const isUntyped = type === 'other' || type === '';
  if (!isUntyped && !WEB_TYPES.has(type)) {
    return [{ text: identifier, reason: `An asset of type ${type.toUpperCase()} is not a web target.` }];
  }
  if (!/^(true|yes|y|1|false|no|n|0)$/i.test(eligible)) {
    const reason = `Its eligible_for_submission is "${eligible}". Write true or false.`;
    return [{ text: identifier, reason, effect: 'exclude' }];
  }
  const effect = /^[ty1]/i.test(eligible) ? 'include' : 'exclude';
  const targets = splitTargets(identifier);
  if (!targets) return [{ text: identifier, reason: 'This is not a list of hosts or URLs. Add them by hand.', effect }];
  return targets.map((text) => {
    // Untyped assets hold product names such as Node.js, which only look like hosts.
    if (isUntyped && effect === 'include' && !/^(\*\.|https?:\/\/)/i.test(text)) {
      return { text, effect, reason: 'Its asset type does not say that it is a web target. If it is, add it by hand.' };
    }
    return targetEntry(effect, text);
  });
}
