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
