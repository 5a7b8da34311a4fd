import { expect, test, vi } from 'vitest';
import { foldUnchanged } from '../../../lib/client/diff-rows.ts';
import { findBytes, findText, textPage } from '../../../lib/client/find.ts';
import { comparableText } from '../../../lib/client/message-text.ts';
import { complete, completionsFor, wordAt } from '../../../lib/client/query-completion.ts';
import { RowSelection } from '../../../lib/client/row-selection.ts';
import { treeLines } from '../../../lib/client/site-tree.ts';
import { TabDraft } from '../../../lib/client/tab-draft.ts';
import { BLANK_REQUEST } from '../../../lib/core/editor/tab-request.ts';
import { parseQuery } from '../../../lib/core/query/parse.ts';

const ROWS = [{ url: 'https://shop.test/a(1)', annotation: { tags: ['say "hi"'] } }];

test.each([
  ['-ho|', '-host:|'],
  ['(status:5| OR a)', '(status:5xx| OR a)'],
  ['"a b" HOST:sh|', '"a b" host:shop.test |'],
  ['path:/a|xyz b', 'path:"/a(1)"| b'],
  ['tag:|', String.raw`tag:"say \"hi\"" |`],
])('%s completes to %s', async (before, after) => {
  const query = before.replace('|', '');
  const word = wordAt(query, before.indexOf('|'));
  const [first] = await completionsFor(word, async (sample) => (parseQuery(sample) ? ROWS : []));
  const [text, caret] = complete(query, word, first);
  expect(`${text.slice(0, caret)}|${text.slice(caret)}`).toBe(after);
});

test.each(['body:"a ho', 'body:~ho', 'a "b"'])('nothing is completed at the end of %s', (query) => {
  expect(wordAt(query, query.length)).toBeUndefined();
});

test('a selection stays on its exchanges as rows arrive, and keys take effect in order', async () => {
  const ids = [5, 4, 3, 2, 1];
  const selection = new RowSelection(
    {
      findTrafficRow: async (_, id) => ids.indexOf(id),
      listTrafficIds: async (_, { offset, limit }) => ids.slice(offset, offset + limit),
    },
    { query: '' },
  );
  await selection.choose(4, 'only');
  ids.unshift(7, 6);
  const down = () => selection.move((index) => index + 1, 'extend');
  await Promise.all([down(), down(), selection.choose(3, 'toggle'), selection.choose(7, 'toggle')]);
  expect([...selection.ids.value]).toEqual([4, 2, 7]);
});

test('typing outlives a failed save and a slow reload, and is stored in the end', async () => {
  let stored = BLANK_REQUEST;
  const saveTab = vi.fn(async (_, { request }) => void (stored = request));
  const draft = new TabDraft({ getTab: async () => ({ request: stored }), saveTab }, 1);
  await draft.refresh();
  saveTab.mockRejectedValueOnce(new Error('The disk is full.'));
  const reloading = draft.refresh();
  draft.edit({ url: 'https://shop.test/' });
  await reloading;
  expect([draft.tab.value.request.url, draft.saveFailure.value]).toEqual(['https://shop.test/', 'The disk is full.']);
  await draft.refresh();
  expect([stored.url, draft.tab.value.request.url]).toEqual(['https://shop.test/', 'https://shop.test/']);

  stored = { ...stored, method: 'PUT' };
  await draft.refresh();
  expect(draft.tab.value.request.method).toBe('PUT');
});

test('an only child starts open, a closed node stays closed, and a long level is cut', async () => {
  const levels = { undefined: ['site'], site: Array.from({ length: 250 }, (_, index) => `folder${index}`) };
  const level = async (parent, _, { limit }) => ({
    total: levels[parent].length,
    rows: levels[parent].slice(0, limit).map((key) => ({ key, kind: 'folder' })),
  });
  const lines = await treeLines(level, '', new Map());
  expect([lines.length, lines.at(-1).more]).toEqual([202, 50]);
  expect(await treeLines(level, '', new Map([['site', 0]]))).toHaveLength(1);
});

test('a search takes its text literally, and finds bytes by their hex', () => {
  expect(findText('a.b A.B axb', 'a.b').map(({ from }) => from)).toEqual([0, 4]);
  expect(findBytes(Uint8Array.of(1, 0, 0xff, 0, 0xdf), '0x00 FF')).toEqual([{ from: 1, to: 3 }]);
});

test('pages of a text split no character, and place their matches', () => {
  const whole = 'abc😀ab';
  const pages = [0, 4].map((offset) => textPage(whole, findText(whole, 'ab'), offset, 4));
  expect(pages.map(({ text, matches }) => [text, ...matches.values()])).toEqual([
    ['abc', { from: 0, to: 2 }],
    ['😀ab', { from: 2, to: 4 }],
  ]);
});

test('a diff folds only what is far from a change, and tells apart bytes that read alike', async () => {
  const rows = Array.from({ length: 20 }, (_, index) => ({ changed: index === 10 }));
  expect(foldUnchanged(rows)).toEqual([7, ...rows.slice(7, 14), 6]);
  const text = (byte) => comparableText({ head: '', message: { headers: [], body: { bytes: Uint8Array.of(byte) } } });
  expect(await text(0xfe)).not.toBe(await text(0xff));
});
