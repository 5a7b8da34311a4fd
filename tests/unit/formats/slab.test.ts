import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bodyText } from '../../../lib/core/body-text.ts';
import { EMPTY_BODY } from '../../../lib/core/exchange.ts';
import { encodeIntoSlab, release } from '../../../lib/core/slab.ts';

const read = (bytes, type) => bodyText({ headers: [['Content-Type', type]], body: { bytes } });
const piece = fc.constantFrom('a', 'é', '東', '😀', '\uD83D', '\uFEFF', '\0', 'é'.repeat(200_000));
const text = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''));

test('a text in a slab has the bytes, and reads as the text, that it would have on its own', async () => {
  await fc.assert(
    fc.property(fc.array(text), (texts) => {
      const encoded = texts.map(encodeIntoSlab());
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
  const old = encodeIntoSlab()('first');
  release(old);
  expect(read(encodeIntoSlab()('other'), 'text/plain')).toBe('other');
  expect(old).toHaveLength(0);
});

test('the shared empty body outlives a release', () => {
  release(EMPTY_BODY.bytes);
  expect(EMPTY_BODY.bytes.buffer.detached).toBe(false);
});
