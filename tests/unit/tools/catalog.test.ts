import { readFileSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { catalog, listedTools } from '../../../lib/catalog/index.ts';
import { inputSchema, parseInput } from '../../../lib/catalog/input.ts';
import { toolReference } from '../../../scripts/tool-reference.ts';

const SCALARS = ['string', 'integer', 'number', 'boolean'];

test.each(Object.keys(catalog))('%s has a flat schema that every provider takes', (name) => {
  const schema = inputSchema(catalog[name]);
  expect(Object.keys(schema.properties)).toEqual(Object.keys(catalog[name].input.shape));
  for (const property of Object.values(schema.properties)) expect(SCALARS).toContain((property.items ?? property).type);
  expect(JSON.stringify(schema)).not.toMatch(/"(?:\$schema|\$ref|pattern|anyOf|oneOf|allOf)":/);
});

test('every tool of the catalog is listed, but the hidden one', () => {
  const listed = new Set(listedTools.map(({ name }) => name));
  expect(Object.keys(catalog).filter((name) => !listed.has(name))).toEqual(['get_session_context']);
});

test('a tool costs at most 120 tokens on average', () => {
  const costs = listedTools.map((tool) =>
    countTokens(JSON.stringify({ name: tool.name, description: tool.description, input_schema: inputSchema(tool) })),
  );
  expect(costs.reduce((sum, cost) => sum + cost) / costs.length).toBeLessThanOrEqual(120);
});

test('an allowed tool that can write says so', () => {
  const writers = listedTools.filter(({ needs }) => needs.some((need) => /editor|annotations/i.test(need)));
  expect(writers.length).toBeGreaterThan(0);
  expect(writers.filter(({ tier, changes }) => tier === 'allow' && !changes)).toEqual([]);
});

test('null means absent, and a bad argument names the good ones', () => {
  expect(parseInput(catalog.search_traffic, { query: '', limit: null })).toEqual({ query: '' });
  expect(() => parseInput(catalog.search_traffic, { q: '' })).toThrow('This tool takes: query, limit, cursor.');
});

test('docs/tools.md is current (run: node scripts/tool-reference.ts)', () => {
  const stored = readFileSync(new URL('../../../docs/tools.md', import.meta.url), 'utf8');
  expect(stored.replaceAll('\r\n', '\n')).toBe(toolReference());
  for (const name of Object.keys(catalog)) expect(stored).toContain(`### \`${name}\``);
});
