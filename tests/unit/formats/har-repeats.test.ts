import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { RepeatedBodies } from '../../../lib/core/formats/har-repeats.ts';
import { bytesOf, entry, fromHar, har } from './builders.ts';

const SCRIPT = 'say("é\\東");\n'.repeat(900);
const withBody = (text, more = {}) => entry({ response: { content: { mimeType: 'text/plain', text } }, ...more });

test.each([0, 2])('a body is known from its second time on, with an indentation of %i', (indent) => {
  const repeats = new RepeatedBodies();
  const entries = [1, 2, 3].map((time) => withBody(SCRIPT, { time }));
  const parsed = entries.map((each) => repeats.parse(bytesOf(JSON.stringify(each, undefined, indent))));
  expect(parsed).toEqual([undefined, entries[1], entries[2]]);
});

test('bodies that differ anywhere, or only begin alike, are each read as they are', async () => {
  const changed = fc.nat(SCRIPT.length).map((at) => `${SCRIPT.slice(0, at)}x${SCRIPT.slice(at + 1)}`);
  const text = fc.oneof(
    { arbitrary: fc.constant(SCRIPT), weight: 4 },
    changed,
    fc.constantFrom(`${SCRIPT}"`, SCRIPT.slice(0, -1)),
  );
  const check = async (texts, chunkSize) => {
    const { exchanges } = await fromHar(har(...texts.map((each) => withBody(each))), chunkSize);
    expect(exchanges.map(({ response }) => Buffer.from(response.body.bytes).toString())).toEqual(texts);
  };
  const texts = fc.array(text, { minLength: 3, maxLength: 8 });
  await fc.assert(fc.asyncProperty(texts, fc.integer({ min: 5000, max: 60_000 }), check), { seed: 4, numRuns: 40 });
});

test('a known text in another place, or in an entry that is not sound, is left to the whole parser', () => {
  const repeats = new RepeatedBodies();
  const elsewhere = JSON.stringify({ _note: { content: { text: SCRIPT } }, ...withBody('short') });
  const cut = JSON.stringify(withBody(SCRIPT)).slice(0, -1);
  for (const json of [elsewhere, elsewhere, elsewhere, cut, cut, cut])
    expect(repeats.parse(bytesOf(json))).toBeUndefined();
});
