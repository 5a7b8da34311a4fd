import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { catalog } from '../../../lib/catalog/index.ts';
import { SERVER_TOOLS } from '../../../lib/protocol/events.ts';
import { instructionsFor } from '../../../server/agent/prompt.ts';

const skills = Object.keys(import.meta.glob('../../../server/skills/*/SKILL.md'));
const texts = [
  ...skills.map((path) => [path.split('/').at(-2), readFileSync(new URL(path, import.meta.url), 'utf8')]),
  ['the prompt', instructionsFor({ catalog: [], skills: [], window: 32_000, isSubtask: false })],
  ['the small prompt', instructionsFor({ catalog: [], skills: [], window: 8000, isSubtask: false })],
  ["a sub-task's prompt", instructionsFor({ catalog: [], skills: [], window: 32_000, isSubtask: true })],
];
const tools = new Set([...Object.keys(catalog), ...Object.values(SERVER_TOOLS)]);

test.each(texts)('%s names only real tools, and arguments of a tool in the same line', (_, text) => {
  // The tags in which a small model writes its calls are not names.
  for (const line of text.replaceAll(/<\/?tool_call>/g, '').split('\n')) {
    const shapes = (line.match(/\w+/g) ?? []).flatMap((word) => catalog[word]?.input.shape ?? []);
    const names = line.match(/\b[a-z]+(_[a-z]+)+\b|(?<=`)[a-z]+(?=: )/g) ?? [];
    expect(names.filter((name) => !tools.has(name) && !shapes.some((shape) => name in shape))).toEqual([]);
  }
});
