import { EMPTY_BODY, type Exchange } from '../../core/exchange.ts';
import type { TrafficStore } from '../../core/traffic/store.ts';

const BLOCK = 100;
const BLOCKS_KEPT = 3;

export type ReadOriginal = (id: number) => Promise<Exchange | undefined>;

/** Reads the exchanges that a job replays a block at a time, which costs little more than reading one. */
export function readAhead(traffic: TrafficStore, ids: readonly number[]): ReadOriginal {
  const places = new Map(ids.map((id, place) => [id, place]));
  const blocks = new Map<number, Promise<Map<number, Exchange>>>();

  async function load(block: number): Promise<Map<number, Exchange>> {
    const loaded = new Map<number, Exchange>();
    for await (const { response, ...rest } of traffic.read(ids.slice(block * BLOCK, (block + 1) * BLOCK))) {
      // A replay has no use for the old response's body, which is most of the memory.
      loaded.set(rest.id, { ...rest, response: response && { ...response, body: EMPTY_BODY } });
    }
    return loaded;
  }

  return async (id) => {
    const place = places.get(id);
    if (place === undefined) return traffic.get(id);
    const block = Math.floor(place / BLOCK);
    const loading = blocks.get(block) ?? load(block);
    blocks.set(block, loading);
    blocks.delete(block - BLOCKS_KEPT);
    return (await loading).get(id);
  };
}
