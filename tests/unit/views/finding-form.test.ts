import { expect, test } from 'vitest';
import {
  BLANK_FORM,
  changesIn,
  filterFindings,
  fromForm,
  readExchangeIds,
  withExchanges,
} from '../../../lib/client/finding-form.ts';

test.each(['639', ' CWE-639 ', 'cwe 639', 'CWE639'])('a CWE typed as "%s" is read', (cwe) => {
  expect(fromForm({ ...BLANK_FORM, cwe }).cwe).toBe(639);
});

test.each(['IDOR', '0', '639, 284'])('a CWE typed as "%s" is refused', (cwe) => {
  expect(() => fromForm({ ...BLANK_FORM, cwe })).toThrow('Give the CWE as a number');
});

test('steps lose blank lines and their own numbering, and keep a leading address', () => {
  const steps = '1. Sign in.\r\n\n 2) Open it.\n10.0.0.1 answers.';
  expect(fromForm({ ...BLANK_FORM, steps }).steps).toEqual(['Sign in.', 'Open it.', '10.0.0.1 answers.']);
});

test('only the fields that were touched are saved, and an emptied one is cleared', () => {
  expect(changesIn({ title: 'New', cwe: '' })).toStrictEqual({ title: 'New', cwe: undefined });
});

test('an exchange is cited once, and keeps its highlights', () => {
  const control = { exchangeId: 4, role: 'control', highlights: [{ part: 'url', text: '/a' }] };
  expect(withExchanges([control], readExchangeIds('#4, #7 7'))).toEqual([
    control,
    { exchangeId: 7, role: 'proof', highlights: [] },
  ]);
  expect(() => readExchangeIds('F3')).toThrow('such as #12');
  expect(() =>
    withExchanges(
      [],
      Array.from({ length: 51 }, (_, id) => id),
    ),
  ).toThrow('can cite 50');
});

test('findings are filtered by status and by every word', () => {
  const rows = [
    { id: 1, title: 'Open redirect', severity: 'low', host: 'a.test', status: 'draft', cwe: 601 },
    { id: 2, title: 'Order of another user', severity: 'high', host: 'b.test', status: 'confirmed' },
    { id: 3, title: 'Open listing', severity: 'low', host: 'a.test', status: 'false positive' },
  ];
  const ids = (status, text) => filterFindings(rows, status, text).map(({ id }) => id);
  expect([ids('open', ''), ids('false positive', ''), ids('open', ' HIGH b.test'), ids('draft', 'cwe-601')]).toEqual([
    [1, 2],
    [3],
    [2],
    [1],
  ]);
  expect(ids('open', 'undefined')).toEqual([]);
});
