import * as fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { lexGrowing, lexMarkdown } from '../../../lib/core/markdown-tokens.ts';

const LINES = ['', '', 'Some **text**', '# Head', '- one', '  - two', '12. n', '> q', '```', '| a |', '|---|', '---'];

test('an answer that is read as it streams ends as one that is read whole', async () => {
  const property = fc.property(fc.array(fc.constantFrom(...LINES), { maxLength: 14, size: 'max' }), (lines) => {
    const text = lines.join('\n');
    let tokens = [];
    for (let end = 1; end <= text.length; end++) tokens = lexGrowing(text.slice(0, end), tokens);
    expect(marked.parser(tokens)).toBe(marked.parser(lexMarkdown(text)));
  });
  await fc.assert(property, { seed: 7, numRuns: 200 });
});

test('settled blocks are kept, unless the text is another', () => {
  const earlier = lexMarkdown('a\n\nb\n\nc');
  expect(lexGrowing('a\n\nb\n\ncd', earlier)[0]).toBe(earlier[0]);
  expect(lexGrowing('z', earlier)).toEqual(lexMarkdown('z'));
});
