import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_RULES, newEngagement } from '../../../lib/core/engagement.ts';
import { fileChunks, linesOf } from '../../../lib/core/formats/file-chunks.ts';
import { DamagedFile } from '../../../lib/core/formats/reading.ts';
import { Admission } from '../../../lib/core/formats/saved-admission.ts';
import { readHead, readLine, writeLine } from '../../../lib/core/formats/saved-lines.ts';
import { bytesOf, inChunks } from './builders.ts';

const again = (line) => readLine(bytesOf(writeLine(line)), 2);

test('any body and any stored value come back the same', async () => {
  const bytes = fc.oneof(fc.uint8Array(), fc.string({ unit: 'binary' }), fc.constant('\uFEFF')).map(bytesOf);
  const value = fc.anything({ withMap: true, withSet: true, withTypedArray: true, key: fc.constantFrom('a', 'b') });
  const check = (content, stored) => {
    const message = { at: 1, direction: 'sent', kind: 'text', body: { bytes: content } };
    for (const line of [
      { kind: 'message', exchangeId: 1, message },
      { kind: 'row', store: 'new', row: [['T1', 2], stored] },
    ]) {
      expect(again(line)).toEqual(line);
    }
  };
  await fc.assert(fc.asyncProperty(bytes, value, check), { seed: 4, numRuns: 200 });
});

test('a line that is not valid is named', async () => {
  const check = (kind, value) => {
    const line = JSON.stringify({ kind, [kind]: value, exchangeId: 1 });
    expect(() => readLine(bytesOf(line), 7)).toThrow(/^line 7 is not valid/);
  };
  await fc.assert(
    fc.asyncProperty(fc.constantFrom('exchange', 'message', 'row', 'end', 'new'), fc.jsonValue(), check),
    { seed: 4 },
  );
});

test('lines are found wherever the chunks end', async () => {
  const check = async (lines, size) => {
    const found = await Array.fromAsync(linesOf(inChunks(lines.map((line) => `${line}\n`).join(''), size)), bytesOf);
    expect(found).toEqual(lines.map(bytesOf));
  };
  await fc.assert(fc.asyncProperty(fc.array(fc.string()), fc.integer({ min: 1, max: 9 }), check), { seed: 4 });
});

test('gzip that is cut is damage', async () => {
  const file = new Blob([gzipSync('a\nb\n').subarray(0, -3)]);
  await expect(Array.fromAsync(fileChunks(file))).rejects.toThrow(DamagedFile);
});

test('a newer version is refused as such', () => {
  expect(() => readHead(bytesOf('{"format":"sidescope-engagement","version":2}'))).toThrow(/newer Sidescope/);
});

test('settings lose every leave to act, and nothing else', () => {
  const saved = {
    ...newEngagement('Acme', 'Signed'),
    mode: 'autonomous',
    scope: [{ effect: 'include', text: 'shop.example.test' }],
    rules: { ...DEFAULT_RULES, requestsPerSecond: 500 },
    tools: { send: { approval: 'act' }, search: { approval: 'ask' }, crawl: { enabled: false, approval: 'act' } },
  };
  const admission = new Admission();
  expect(admission.settings(saved)).toEqual({
    ...saved,
    id: expect.not.stringContaining(saved.id),
    mode: 'manual',
    recording: false,
    tools: { send: {}, search: { approval: 'ask' }, crawl: { enabled: false } },
  });
  expect(admission.notes.join(' ')).toMatch(
    /Recording is off.*autonomous mode.*Act: send, crawl.*500 requests a second/,
  );
  expect(() => admission.settings({ ...saved, scope: [{ effect: 'include', text: '*' }] })).toThrow(DamagedFile);
});

test('an unfinished task can neither resume nor wake an agent', () => {
  const admission = new Admission();
  const sessionId = admission.renameSession('old');
  const counts = { done: 1, total: 9, requestsSent: 1, startedAt: 1, stretch: 9 };
  const task = {
    ...counts,
    id: 'T1',
    tool: 'replay_batch',
    sessionId: 'old',
    summary: '',
    state: 'running',
    caller: { actor: 'agent', sessionId: 'old', callId: 'c' },
    args: {},
    exchangeIds: [1],
    hosts: [],
    permit: { approval: 'once', requestsLeft: 999, accepted: ['anything'] },
    resumable: true,
    untold: true,
  };
  const ended = { state: 'cancelled', resumable: false, untold: false, permit: { requestsLeft: 0, accepted: [] } };
  expect(admission.row('tasks', task)).toMatchObject({ ...counts, ...ended, sessionId });
  expect(admission.notes).toEqual([expect.stringContaining('1 unfinished task')]);
});

test.each([
  ['secrets', { id: 1, value: 5 }],
  ['audit', { id: 1e15, at: 1, kind: 'call', actor: 'agent', detail: '', outcome: 'done' }],
  ['tasks', null],
])('a bad row of %s is damage', (store, row) => {
  expect(() => new Admission().row(store, row)).toThrow(DamagedFile);
});
