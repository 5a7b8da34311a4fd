import { isNobody } from '../identities/names.ts';
import { NOBODY } from '../identities/stored.ts';
import { splitUrl } from '../site-map/template.ts';

export interface Expectation {
  /** An identity, a role or `*`, in lower case. */
  who: string;
  access: 'allowed' | 'denied';
  /** Segments. `*` and `{id}` stand for any one. */
  path: string[];
}

interface Asker {
  name: string;
  role?: string;
}

const LINE = /^(.+?):?\s+(allow(?:ed)?|den(?:y|ied)):?(?:\s+(\S+))?$/i;

const segmentsOf = (url: string): string[] => splitUrl(url).path.toLowerCase().split('/').filter(Boolean);

function covers(who: string, { name, role }: Asker): boolean {
  return who === '*' || who === name.toLowerCase() || who === role?.toLowerCase();
}

export function parseExpectation(line: string, askers: readonly Asker[]): Expectation {
  const [, given, word = '', path = '/'] = LINE.exec(line.trim()) ?? [];
  if (given === undefined)
    throw new Error(`"${line.slice(0, 80)}" is not an expectation. Write it as "bob denied /admin".`);
  const who = isNobody(given) ? NOBODY : given.toLowerCase();
  if (!askers.some((asker) => covers(who, asker)))
    throw new Error(`"${given.slice(0, 60)}" is neither an identity nor a role in this matrix.`);
  return { who, access: /^a/i.test(word) ? 'allowed' : 'denied', path: segmentsOf(path) };
}

/** The line with the longest path decides, and among equals the last. */
export function expectedOf(
  lines: readonly Expectation[],
  asker: Asker,
  url: string,
): Expectation['access'] | undefined {
  const segments = segmentsOf(url);
  const fits = (wanted: string, index: number): boolean =>
    wanted === segments[index] || (/^\*$|^\{.*\}$/.test(wanted) && index < segments.length);
  return lines
    .filter(({ who, path }) => covers(who, asker) && path.every(fits))
    .toSorted((a, b) => a.path.length - b.path.length)
    .at(-1)?.access;
}
