import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldCase } from '../../../lib/core/query/fold.ts';
import { buildFilter, mayHold } from '../../../lib/core/traffic/gram-filter.ts';

test('a filter holds its texts as they fold, whatever their letters', async () => {
  const awkward = fc.constantFrom(...Array.from('aZ\0İıßẞΣςǅﬃᾈK𐐀𐐨😀'), '\uD801', '\uDC00');
  const text = fc.string({ unit: fc.oneof(awkward, fc.string({ unit: 'binary', minLength: 1, maxLength: 1 })) });
  const check = (texts) => {
    const filter = buildFilter([...texts, ' '.repeat(20_000)]);
    for (const each of texts) expect(mayHold(filter, foldCase(each))).toBe(true);
    expect(mayHold(filter, 'none of this is there')).toBe(false);
  };
  await fc.assert(fc.asyncProperty(fc.array(text), check), { seed: 9, numRuns: 500 });
});

test('bytes set the bits that their text does, even where they are not valid UTF-8', async () => {
  const letters = Array.from('aZ\0éÉİßΣ東K😀\uFEFF', (letter) => [...Buffer.from(letter)]);
  const broken = [
    [0x80],
    [0xc1, 0xa1],
    [0xc3],
    [0xe0, 0x83, 0xa9],
    [0xe6, 0x9d],
    [0xed, 0xa0, 0x80],
    [0xf6, 0x9d, 0xb1],
  ];
  const piece = fc.oneof(fc.constantFrom(...letters, ...broken), fc.array(fc.nat(255), { maxLength: 3 }));
  const padding = ' '.repeat(16_000);
  const check = (pieces) => {
    const bytes = Uint8Array.from(pieces.flat());
    expect(buildFilter([bytes, padding])).toEqual(buildFilter([Buffer.from(bytes).toString(), padding]));
  };
  await fc.assert(fc.asyncProperty(fc.array(piece), check), { seed: 9, numRuns: 1000 });
});
