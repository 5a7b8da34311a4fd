import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bodyText } from '../../../lib/core/body-text.ts';
import { EMPTY_BODY } from '../../../lib/core/exchange.ts';
import { Recurring } from '../../../lib/core/recurring.ts';
import { encodeIntoSlab, release } from '../../../lib/core/slab.ts';

const read = (bytes, type) => bodyText({ headers: [['Content-Type', type]], body: { bytes } });
const piece = fc.constantFrom('a', 'é', '東', '😀', '\uD83D', '\uFEFF', '\0', 'é'.repeat(200_000));
const text = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''));

test('a text in a slab has the bytes, and reads as the text, that it would have on its own', async () => {
  await fc.assert(
    fc.property(fc.array(text), (texts) => {
      const encoded = texts.map(encodeIntoSlab(new Recurring()));
      for (const [index, bytes] of encoded.entries()) {
        const alone = new TextEncoder().encode(texts[index]);
        expect(Buffer.compare(bytes, alone)).toBe(0);
        for (const type of ['text/plain', 'text/plain; charset=latin1', 'image/png'])
          expect(read(bytes, type) === read(alone, type)).toBe(true);
      }
      encoded.forEach(release);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('released bytes never show what their slab holds next', () => {
  const old = encodeIntoSlab(new Recurring())('first');
  release(old);
  expect(read(encodeIntoSlab(new Recurring())('other'), 'text/plain')).toBe('other');
  expect(old).toHaveLength(0);
});

test('the shared empty body outlives a release', () => {
  release(EMPTY_BODY.bytes);
  expect(EMPTY_BODY.bytes.buffer.detached).toBe(false);
});

test('a body that keeps coming is encoded once, outlives its release, and is told from one that is nearly the same', () => {
  const recurring = new Recurring();
  // As large as a slab.
  const script = 'a'.repeat(3 * 1024 * 1024);
  const [, second, third, other] = [script, script, script, `b${script.slice(1)}`].map((each) => {
    const bytes = encodeIntoSlab(recurring)(each);
    release(bytes);
    return bytes;
  });
  expect(third === second).toBe(true);
  expect([third.length, third[0], other[0]]).toEqual([script.length, 97, 98]);
});
