import { batched, type Serial } from '../waiting.ts';

/** A batch takes no more once it is this heavy, which bounds the size of a transaction. */
const BATCH_BYTES = 8 * 1024 * 1024;

interface Waiting<Item, Result> {
  item: Item;
  bytes: number;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/** Calls that arrive while their turn is still to come share one `write`, which gives a result for each item. */
export function sharedWrites<Item, Result>(
  serial: Serial,
  write: (items: Item[]) => Promise<Result[]>,
): (item: Item, bytes: number) => Promise<Result> {
  const settle = async (calls: Waiting<Item, Result>[]): Promise<void> => {
    try {
      const results = await write(calls.map(({ item }) => item));
      for (const [index, result] of results.entries()) calls[index]?.resolve(result);
    } catch (error) {
      // One item that cannot be written must not cost the others theirs.
      if (calls.length === 1) calls[0]?.reject(error);
      else for (const call of calls) await settle([call]);
    }
  };
  const join = batched(settle, { serial, weigh: ({ bytes }) => bytes / BATCH_BYTES });
  return (item, bytes) => new Promise((resolve, reject) => void join({ item, bytes, resolve, reject }));
}
