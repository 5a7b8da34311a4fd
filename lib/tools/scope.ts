import type { Args } from '../catalog/index.ts';
import { fitLines } from '../core/describe/budget.ts';
import type { ScopeRule } from '../core/engagement.ts';
import { displayRule, normalizeRule } from '../core/scope/rule.ts';
import type { Capabilities, Handler, Planner } from './handler.ts';

function list(title: string, items: readonly string[], tokens: number): string[] {
  if (items.length === 0) return [];
  const kept = fitLines(items, tokens);
  const more =
    kept.length < items.length ? ` (and ${items.length - kept.length} more; test a URL with check_scope)` : '';
  return [`${title}: ${kept.join(', ')}${more}`];
}

export function describeRules({ rules }: Capabilities['scope'], tokens: number): string[] {
  const of = (effect: ScopeRule['effect']): string[] => rules.filter((rule) => rule.effect === effect).map(displayRule);
  const included = list('In scope', of('include'), tokens / 2);
  return [
    ...(included.length > 0 ? included : ['The scope is empty, so nothing is recorded or sent.']),
    ...list('Excluded', of('exclude'), tokens / 2),
  ];
}

export const getScope: Handler<'get_scope'> = (_, { scope, engagement: { rules } }) => {
  const { requestsPerSecond, inFlightPerHost, maxRequests, notBefore, notAfter, dailyHours } = rules;
  const limits = [
    `${requestsPerSecond} requests a second`,
    `${inFlightPerHost} in flight per host`,
    `${maxRequests} requests a job`,
    notBefore !== undefined && `not before ${new Date(notBefore).toISOString()}`,
    notAfter !== undefined && `not after ${new Date(notAfter).toISOString()}`,
    dailyHours && `daily from ${dailyHours.from} to ${dailyHours.until}`,
  ];
  const seen = scope.seenHosts.map(({ rule, count }) => `${rule} (${count})`);
  return [
    ...describeRules(scope, 1400),
    `Rules of engagement: ${limits.filter(Boolean).join(', ')}`,
    ...list('Seen but not in scope', seen, 300),
  ].join('\n');
};

export const checkScope: Handler<'check_scope'> = ({ url }, { scope }) => {
  const { inScope, reason, suggestion } = scope.check(url);
  return `${inScope ? 'in' : 'out'}: ${reason}${suggestion ? ` The rule ${suggestion} would add it.` : ''}`;
};

function ruleOf({ rule, exclude }: Args<'add_to_scope'>): ScopeRule {
  return normalizeRule({ effect: exclude ? 'exclude' : 'include', text: rule });
}

/** A rule can be named without its effect, unless it stands in both lists. */
function existingRule(args: Args<'remove_from_scope'>, rules: readonly ScopeRule[]): ScopeRule {
  const effects = args.exclude === undefined ? [false, true] : [args.exclude];
  for (const exclude of effects) {
    const wanted = ruleOf({ ...args, exclude });
    if (rules.some(({ effect, text }) => effect === wanted.effect && text === wanted.text)) return wanted;
  }
  throw new Error(`There is no rule ${args.rule}. get_scope lists the rules.`);
}

const named = (rule: ScopeRule): string => `the ${rule.effect} rule ${displayRule(rule)}`;

export const planAddToScope: Planner<'add_to_scope'> = (args) => ({ summary: `Add ${named(ruleOf(args))}` });

export const addToScope: Handler<'add_to_scope'> = async (args, { scopeEditor }) => {
  const rule = ruleOf(args);
  await scopeEditor.add(rule);
  return `Added ${named(rule)}.`;
};

export const planRemoveFromScope: Planner<'remove_from_scope'> = (args, { scope }) => ({
  summary: `Remove ${named(existingRule(args, scope.rules))}`,
});

export const removeFromScope: Handler<'remove_from_scope'> = async (args, { scope, scopeEditor }) => {
  const rule = existingRule(args, scope.rules);
  await scopeEditor.remove(rule);
  return `Removed ${named(rule)}.`;
};
