import { expect, test, vi } from 'vitest';
import { layOut } from '../../../lib/core/site-map/layout.ts';
import { Pace } from '../../../lib/core/traffic/search/pace.ts';

test('merging gives way to other work, and can be stopped', async () => {
  const places = ['a', 'b', 'c'].map((name) => ({
    method: 'GET',
    origin: 'https://shop.test',
    segments: [name],
    operation: '',
  }));
  const stop = new AbortController();
  const pace = new Pace(stop.signal);
  vi.spyOn(pace, 'due', 'get').mockReturnValue(true);
  expect((await layOut(places, [], pace)).slots).toHaveLength(3);
  setTimeout(() => stop.abort(new Error('stopped')));
  await expect(layOut(places, [], pace)).rejects.toThrow('stopped');
});
