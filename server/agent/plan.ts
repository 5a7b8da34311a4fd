import type { Plan } from '../../lib/protocol/events.ts';

const MAX_STEPS = 30;
const ITEM = /^[ \t]*(?:[-*+]|\d+[.)]) +\[([ xX])\] +(\S.*)$/gm;

/** The Markdown task list in a reply. Any model can write one, and it costs no tool call. */
export function readPlan(text: string): Plan | undefined {
  const prose = text.split(/^[ \t]*```/m).filter((_, index) => index % 2 === 0);
  const steps = Array.from(prose.join('\n').matchAll(ITEM), ([, mark, step = '']) => {
    return { text: step.trim(), done: mark !== ' ' };
  });
  return steps.length > 1 ? { steps: steps.slice(0, MAX_STEPS) } : undefined;
}

export function formatPlan({ steps }: Plan): string {
  return steps.map(({ text, done }) => `- [${done ? 'x' : ' '}] ${text}`).join('\n');
}
