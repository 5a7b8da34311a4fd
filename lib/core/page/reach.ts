import { bodyText } from '../body-text.ts';
import { dropOldest } from '../drop-oldest.ts';
import type { ScopeRule } from '../engagement.ts';
import type { HttpResponse } from '../exchange.ts';
import type { PlainRule } from '../scope/plain-rule.ts';
import { type ParsedRule, parseRule } from '../scope/rule.ts';
import type { Scope } from '../scope/scope.ts';

const MOST_ORIGINS = 300;
const MOST_MENTIONS = 2000;
const MENTION = /(?:https?:)?\/\/[\w.-]{1,253}(?::\d{1,5})?[\w./-]{0,200}/g;

function parsed(rule: ScopeRule): ParsedRule[] {
  try {
    return [parseRule(rule)];
  } catch {
    // The scope itself says what a rule that cannot be read means.
    return [];
  }
}

function urlsOf({ scheme, host, port, path }: PlainRule, prefix: string): string[] {
  if (!('name' in host)) return [];
  const ending = `${host.name}${typeof port === 'number' ? `:${port}` : ''}${path}/`;
  return (scheme ? [scheme] : ['http', 'https']).map((each) => `${each}://${prefix}${ending}`);
}

/** Whether an exclusion might take a whole host out of what a wildcard includes. */
function cutsInto(rule: ParsedRule, domain: string): boolean {
  if (rule.effect !== 'exclude') return false;
  if (rule.kind !== 'plain') return true;
  return rule.path + rule.query === '' && 'name' in rule.host && `.${rule.host.name}`.endsWith(`.${domain}`);
}

interface FromRules {
  scope: Scope;
  rules: ParsedRule[];
  origins: string[];
  /** Those of which an exclusion names a path. */
  partlyExcluded: string[];
}

/**
 * The origins to which the browser may connect for a fenced page, as by a preconnect hint. It is never wider than the
 * scope. Where a rule has no URL pattern, its origins are listed as pages name them.
 */
export class Reach {
  readonly #scope: () => Scope;
  readonly #noted = new Map<string, string>();
  #fromRules: FromRules | undefined;

  constructor(scope: () => Scope) {
    this.#scope = scope;
  }

  /** Takes an in-scope URL. */
  note(url: string): void {
    const { origin } = new URL(url);
    this.#noted.delete(origin);
    this.#noted.set(origin, url);
    dropOldest(this.#noted, MOST_ORIGINS);
  }

  noteMentions(response: HttpResponse, base: string): void {
    for (const [mention] of (bodyText(response) ?? '').matchAll(MENTION).take(MOST_MENTIONS)) {
      const url = URL.parse(mention, base)?.href;
      if (url !== undefined && this.#scope().includes(url)) this.note(url);
    }
  }

  /** Some have a wildcard, as in `https://*.example.test`. */
  origins(): string[] {
    const { scope, origins } = this.#read();
    const noted = [...this.#noted].filter(([, url]) => scope.includes(url)).map(([origin]) => origin);
    return [...new Set([...noted, ...origins])];
  }

  /** The origins that are known by name, and the rules that say which of their paths are in scope. */
  bounds(): { rules: ParsedRule[]; origins: string[] } {
    const { rules, partlyExcluded } = this.#read();
    return { rules, origins: [...this.origins().filter((origin) => !origin.includes('*')), ...partlyExcluded] };
  }

  #read(): FromRules {
    const scope = this.#scope();
    if (this.#fromRules?.scope !== scope) this.#fromRules = readRules(scope);
    return this.#fromRules;
  }
}

function readRules(scope: Scope): FromRules {
  const rules = scope.rules.flatMap(parsed);
  const origins = rules.flatMap((rule) => {
    if (rule.kind !== 'plain' || rule.effect !== 'include' || rule.host.kind === 'range') return [];
    const { kind, name } = rule.host;
    if (kind === 'wildcard' && rules.some((other) => cutsInto(other, name))) return [];
    return urlsOf(rule, kind === 'wildcard' ? 'any.' : '')
      .filter((url) => scope.includes(url))
      .map((url) => new URL(url).origin)
      .map((origin) => (kind === 'wildcard' ? origin.replace('//any.', '//*.') : origin));
  });
  const partlyExcluded = rules
    .flatMap((rule) =>
      rule.kind === 'plain' && rule.effect === 'exclude' && rule.host.kind === 'exact' ? urlsOf(rule, '') : [],
    )
    .map((url) => new URL(url).origin)
    .filter((origin) => scope.includes(origin));
  return { scope, rules, origins: origins.slice(0, MOST_ORIGINS), partlyExcluded };
}
