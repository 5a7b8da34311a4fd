import { useLoad } from './use-load.ts';

/** Spells out a rule. Only punycode has a second spelling, so only then is the large rule parser loaded. */
export function useRuleText(texts: readonly string[]): (text: string) => string {
  const needed = texts.some((text) => text.includes('xn--'));
  const { value: rules } = useLoad(async () => (needed ? import('../core/scope/rule.ts') : undefined), [needed]);
  return (text) => rules?.displayRule({ effect: 'include', text }) ?? text;
}
