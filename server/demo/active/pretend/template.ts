import { evaluate } from './expression.ts';

const MAX_LENGTH = 2000;
const TAGS = { braces: /\{\{(.*?)\}\}/gs, dollar: /\$\{(.*?)\}/gs };

/** Throws on a tag that it cannot read, as template engines do. */
export function render(syntax: keyof typeof TAGS, template: string, variables: Record<string, string>): string {
  if (template.length > MAX_LENGTH) throw new Error('The template is too long.');
  const known = new Map(Object.entries(variables));
  return template.replace(TAGS[syntax], (_, source: string) => String(evaluate(source, known)));
}
