import { coversSchemeAndPort, indexByHost } from '../scope/match-origin.ts';
import { coversWholeSite } from '../scope/match-path.ts';
import { originOf } from '../scope/origin.ts';
import { escapePattern } from '../scope/pattern.ts';
import type { ParsedRule } from '../scope/rule.ts';

/** The browser refuses this port before it looks up the name, so nothing is contacted. */
export const NOWHERE = 'http://sidescope.invalid:1/';

export interface TabRule extends Omit<chrome.declarativeNetRequest.Rule, 'id'> {
  /** Whether it holds for requests that belong to no tab, as do the last ones of a frame that has gone. */
  orphans?: 'too' | 'only';
}
type Condition = TabRule['condition'];

const PRIORITY = { outsidePrefix: 1, insidePrefix: 2, barred: 3, own: 4, straggler: 5 };
/** The browser has room for 5,000 in all, 1,000 of them patterns, which several tabs and egress share. */
const MOST_PATH_RULES = 300;
const PATTERN_TOKEN = /\\.|\[(?:\\.|[^\]])*\]|[.$]/g;
/** Spellings under which a server may find another path: escaped ASCII, full-width letters, `;`, `//` and the like. */
const ODD_PATHS = ['%(?:[013-7u]|2[^0]|c[01]|ef)', ';|//|(?:\\.|%20)(?:[/?]|$)'];

/** Header rules act only on what the real network answers, so this leaves the worker's responses as they are. */
const STRAGGLER: TabRule = {
  priority: PRIORITY.straggler,
  condition: { urlFilter: '|http' },
  action: {
    type: 'modifyHeaders',
    responseHeaders: [
      ...['location', 'refresh', 'link', 'alt-svc'].map((header) => ({ header, operation: 'remove' as const })),
      { header: 'content-security-policy', operation: 'set', value: "sandbox; default-src 'none'" },
    ],
  },
};

const allow = (priority: number, urlFilter: string): TabRule => ({
  priority,
  condition: { urlFilter, isUrlFilterCaseSensitive: true },
  action: { type: 'allow' },
});

const block = (priority: number, condition: Condition): TabRule => ({
  priority,
  condition: { ...condition, excludedResourceTypes: ['main_frame', 'sub_frame'] },
  action: { type: 'block' },
});

/** A blocked navigation would show an error page. One that is diverted can be aborted, which leaves the page as it is. */
const bar = (priority: number, condition: Condition): TabRule[] => [
  block(priority, condition),
  {
    priority,
    condition: { ...condition, resourceTypes: ['sub_frame'] },
    action: { type: 'redirect', redirect: { url: NOWHERE } },
  },
];

/** The scope tries a pattern on a URL without its query, and the browser on all of it. */
function beforeQuery(source: string): string {
  return source.replace(PATTERN_TOKEN, (token) => (token === '.' ? '[^?]' : token === '$' ? '(?:\\?|$)' : token));
}

function conditionOf(exclusion: ParsedRule, origin: string): Condition {
  if (exclusion.kind === 'regex') return { regexFilter: `^(?:${beforeQuery(exclusion.url.source)})(?:\\?|$)` };
  if (exclusion.kind === 'plain') {
    const query = exclusion.query.replace(/[?&]/g, '*').replaceAll('|', '^');
    return { urlFilter: `|${origin}${exclusion.path}^${query}${/[^=]$/.test(query) ? '^' : ''}` };
  }
  const path = beforeQuery(exclusion.path?.source ?? '');
  return {
    regexFilter: `^${escapePattern(origin)}${path.startsWith('^') ? `(?:${path.slice(1)})` : `[^?]*(?:${path})`}`,
  };
}

function pathRules(origin: string, covering: readonly ParsedRule[]): TabRule[] {
  const { include = [], exclude = [] } = Object.groupBy(covering, ({ effect }) => effect);
  const barred = exclude.flatMap((rule) => bar(PRIORITY.barred, conditionOf(rule, origin)));
  const prefixes = include.flatMap((rule) => (rule.kind === 'plain' && !coversWholeSite(rule) ? [rule.path] : []));
  const isConfined = prefixes.length === include.length;
  // Some such paths are in scope, so while there is a frame, the worker judges them.
  for (const odd of isConfined || exclude.length > 0 ? ODD_PATHS : []) {
    const condition = { regexFilter: `^[^/]*//[^?]*(?:${odd})`, requestDomains: [new URL(origin).hostname] };
    barred.push({ ...block(PRIORITY.barred, condition), orphans: 'only' });
  }
  if (!isConfined) return barred;
  return [
    ...bar(PRIORITY.outsidePrefix, { urlFilter: `|${origin}/` }),
    ...prefixes.map((path) => allow(PRIORITY.insidePrefix, `|${origin}${path}^`)),
    ...barred,
  ];
}

export interface Bounds {
  rules: readonly ParsedRule[];
  /** Those that the page may connect to. The browser keeps it from all others by a header. */
  origins: readonly string[];
  /** The path segment of the tab's own blank documents. */
  key: string;
  /** No tool is driving the tab. */
  isIdle: boolean;
}

/**
 * What the browser itself enforces in a fenced tab, also once the debugger has let go of a frame or of the whole tab.
 * It applies these before the debugger sees a request, so they must not bar what the worker would send.
 */
export function backstopRules({ rules, origins, key, isIdle }: Bounds): TabRule[] {
  const rulesForHost = indexByHost(rules);
  const paths = new Map<string, TabRule>();
  for (const text of origins) {
    const origin = originOf(URL.parse(text));
    const covering = origin ? rulesForHost(origin).filter((rule) => coversSchemeAndPort(rule, origin)) : [];
    const own = pathRules(text, covering);
    // Part of an origin's rules could bar what the rest would allow.
    if (paths.size + own.length <= MOST_PATH_RULES) for (const rule of own) paths.set(JSON.stringify(rule), rule);
  }
  return [
    STRAGGLER,
    // Only a beacon follows a redirect with no frame left to do it.
    { ...STRAGGLER, condition: { ...STRAGGLER.condition, resourceTypes: ['ping'] }, orphans: 'too' },
    allow(PRIORITY.own, `/${key}/`),
    ...(isIdle ? [block(PRIORITY.barred, { urlFilter: '|http' })] : []),
    ...paths.values().map((rule) => ({ orphans: 'too' as const, ...rule })),
  ];
}
