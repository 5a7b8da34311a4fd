import * as fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { chatToMarkdown } from '../../../lib/core/chat-export.ts';
import { printable } from '../../../lib/core/reports/printable.ts';

const answer = (text, more = {}) => ({ id: 'a', kind: 'assistant', text, ...more });

test('an answer keeps its structure, and a sub-task is quoted under its call', () => {
  const items = [
    { id: 'u', kind: 'user', text: 'Look', attachments: [{ label: 'notes', text: 'a ``` fence' }], delivered: true },
    { id: 'd', kind: 'tool', tool: 'delegate', args: '{}', status: 'done', result: 'ok' },
    answer('# Found\n\n- [x] **one**\n- two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```js\nx < y\n```'),
    answer('Inner', { id: 'i', parentId: 'd' }),
  ];
  expect(chatToMarkdown('Title', items, printable).split('\n\n')).toEqual([
    '# Title',
    '## You',
    'Look',
    '**Attached:** notes',
    '````\na ``` fence\n````',
    '**Tool** `delegate`: done',
    '```\n{}\n```',
    '```\nok\n```',
    '> **Sub-task**\n> \n> Inner',
    '## Agent',
    '### Found',
    '- ☑ **one**\n- two',
    '| a | b |\n| --- | --- |\n| 1 | 2 |',
    '```\nx < y\n```\n',
  ]);
});

test.each([
  ['**Bold**, _italic_ and `<b>` code', '**Bold**, *italic* and `<b>` code'],
  ['**a *b* `c`**\nnext <i>', '**a *b* `c`**  \nnext \\<i\\>'],
  ['**http://x.test** a@x.test`<b>`', '**`http://x.test`** `a@x.test` `<b>`'],
  ['| a |\n|-|\n| `x\\|<b>` |', '| a |\n| --- |\n| `x`&#124;`<b>` |'],
])('emphasis and inline code are kept in %j', (text, written) => {
  expect(chatToMarkdown('T', [answer(text)], printable)).toBe(`# T\n\n## Agent\n\n${written}\n`);
});

const PIECES =
  String.raw`<img src=x> <script> <!-- ![a](http://x.test/a) [a](b) [a] ! ] [ ( ) http://x.test www .x.test a@x.test
  \ \. &lt; | --- - * ** ~~~ > # 1. = x : [x] [a]:`.split(/ +|\n +/);
const hostile = fc
  .array(
    fc.constantFrom(
      ...PIECES,
      '<img src=x>',
      '`<img src=x>`',
      '**x**',
      '*www*',
      '_',
      '| a |\n|-|\n| ',
      '`',
      '``',
      '```',
      ' ',
      '    ',
      '\t',
      '\n',
      '\n\n',
      '\r',
      '- ',
      '- [x] ',
      '> ',
    ),
    {
      maxLength: 25,
      size: 'max',
    },
  )
  .map((pieces) => pieces.join(''));

test('no text becomes HTML, a link or an image', async () => {
  const property = fc.property(hostile, hostile, (first, second) => {
    const items = [
      { id: 'u', kind: 'user', text: first, attachments: [{ label: second, text: first }] },
      { id: 't', kind: 'tool', tool: first, args: second, status: 'done', result: first },
      answer(first, { parentId: 't' }),
      answer(second),
      ...['reasoning', 'notice', 'error', 'compaction'].map((kind) => ({ id: kind, kind, text: second })),
      { id: 'r', kind: 'retry', cause: first },
    ];
    const tags = marked.parse(chatToMarkdown(second, items, printable)).match(/<[^/][^\s>]*/g);
    expect(
      tags.filter(
        (tag) => !/^<(?:h\d|p|br|strong|em|pre|code|blockquote|[uo]l|li|table|thead|tbody|t[rhd])$/.test(tag),
      ),
    ).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});
