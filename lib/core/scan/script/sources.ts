import { type MessageFields, messageFieldsIn } from './messages.ts';

const MOST_NAMES = 12;

const SINK =
  /(?:inner|outer)HTML|insertAdjacentHTML|document\.write|createContextualFragment|srcdoc|\.(?:html|append|prepend|after|before)\(|\$\([^'"]|\beval\(|Function\(|set(?:Timeout|Interval)\((?!\s*(?:\(|function))|\blocation\s*=[^=]|\.(?:href|src|action)\s*=[^=]|location\.(?:assign|replace)\(|setAttribute\(/;
const WHOLE_ADDRESS =
  /location\.href(?!\s*=[^=])|document\.(?:URL|documentURI|baseURI)|[(=]\s*(?:\w+\.)?location\s*[),;]/;
const FRAGMENT = /location\.hash|\.hash\b|hashchange/;
const QUERY = /location\.search|[sS]earchParams/;
const READS_NAME = /\.get(?:All)?\(\s*['"`](\w{1,30})['"`]\s*\)|\bqueryParams\.(\w{1,30})|['"`][?&#]?(\w{2,30})=['"`]/g;
const EVALUATES = /\beval\(|\bFunction\(|set(?:Timeout|Interval)\(\s*['"`]/;
const LOADS_SCRIPT = /createElement\(\s*['"`]script/;
const NAVIGATES = /\blocation\s*(?:\.href\s*)?=[^=]|\blocation\.(?:assign|replace)\(/;

/** What a page's scripts may take from whoever links to it. It errs towards yes: a marker has the last word. */
export interface Sources {
  fragment: boolean;
  query: boolean;
  message: MessageFields | undefined;
  /** Parameters that they seem to look up. */
  names: string[];
  evaluates: boolean;
  loadsScript: boolean;
  navigates: boolean;
}

export function navigates(code: string): boolean {
  return NAVIGATES.test(code);
}

/** `undefined` where nothing could turn text into markup or code. */
export function sourcesIn(scripts: readonly string[]): Sources | undefined {
  const any = (pattern: RegExp): boolean => scripts.some((code) => pattern.test(code));
  if (!any(SINK)) return undefined;
  const readers = scripts.filter((code) => [WHOLE_ADDRESS, FRAGMENT, QUERY].some((pattern) => pattern.test(code)));
  // The page's own scripts are short, and a library's names would crowd theirs out.
  const names = readers
    .toSorted((a, b) => a.length - b.length)
    .flatMap((code) => Array.from(code.matchAll(READS_NAME), (match) => match[1] ?? match[2] ?? match[3] ?? ''));
  return {
    fragment: any(FRAGMENT) || any(WHOLE_ADDRESS),
    query: any(QUERY) || any(WHOLE_ADDRESS),
    message: messageFieldsIn(scripts),
    names: [...new Set(names)].slice(0, MOST_NAMES),
    evaluates: readers.some((code) => EVALUATES.test(code)),
    loadsScript: readers.some((code) => LOADS_SCRIPT.test(code)),
    navigates: readers.some(navigates),
  };
}
