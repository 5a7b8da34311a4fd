import type { ScopeRule } from '../engagement.ts';
import { errorMessage } from '../errors.ts';
import { toBurpRules, type BurpRule } from './export-burp.ts';
import { readList } from './import-list.ts';
import { parseRule } from './rule.ts';

interface BurpExport {
  json: string;
  /** Rules that Burp gets in a stricter form, or not at all. */
  skipped: { text: string; reason: string }[];
}

/** A list that imports back to the same rules. */
export function exportScopeList(rules: readonly ScopeRule[]): string {
  const lines = (effect: ScopeRule['effect']): string[] => rules.filter((rule) => rule.effect === effect).map(listLine);
  return ['In scope:', ...lines('include'), '', 'Out of scope:', ...lines('exclude'), ''].join('\n');
}

/** A rule that a reader of lists would take for something else, such as a one-word host, is marked as a rule. */
function listLine({ text }: ScopeRule): string {
  const [entry, another] = readList(text);
  return entry?.text === text && !('reason' in entry) && !another ? text : `rule: ${text}`;
}

/** What Burp cannot express is left out or made stricter, so that its scope is never wider than ours. */
export function exportBurpScope(rules: readonly ScopeRule[]): BurpExport {
  const scope: Record<ScopeRule['effect'], BurpRule[]> = { include: [], exclude: [] };
  const skipped: BurpExport['skipped'] = [];
  let isExclusionLost = false;
  for (const rule of rules) {
    try {
      const { converted, caveat } = toBurpRules(parseRule(rule));
      scope[rule.effect].push(...converted);
      if (caveat !== undefined) skipped.push({ text: rule.text, reason: caveat });
    } catch (error) {
      const consequence = rule.effect === 'exclude' ? ' Without this exclusion, every include is switched off.' : '';
      skipped.push({ text: rule.text, reason: errorMessage(error) + consequence });
      isExclusionLost ||= rule.effect === 'exclude';
    }
  }
  const include = scope.include.map((rule) => ({ ...rule, enabled: !isExclusionLost }));
  const options = { target: { scope: { advanced_mode: true, include, exclude: scope.exclude } } };
  return { json: `${JSON.stringify(options, undefined, 2)}\n`, skipped };
}
