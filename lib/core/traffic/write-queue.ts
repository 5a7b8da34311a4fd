/** A batch takes no more once it is this heavy, which bounds the size of a transaction. */
const BATCH_BYTES = 8 * 1024 * 1024;

interface Waiting<Item, Result> {
  item: Item;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/** Runs writes one after another. */
export class WriteQueue {
  #last: Promise<unknown> = Promise.resolve();

  run<Result>(write: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(write);
    this.#last = result.catch(() => undefined);
    return result;
  }

  /** Calls that arrive while their turn is still to come share one `write`, which gives a result for each item. */
  batched<Item, Result>(write: (items: Item[]) => Promise<Result[]>): (item: Item, bytes: number) => Promise<Result> {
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
    let open: { calls: Waiting<Item, Result>[]; bytes: number } | undefined;
    return (item, bytes) =>
      new Promise((resolve, reject) => {
        if (open && open.bytes + bytes <= BATCH_BYTES) {
          open.calls.push({ item, resolve, reject });
          open.bytes += bytes;
          return;
        }
        const batch = { calls: [{ item, resolve, reject }], bytes };
        open = batch;
        void this.run(() => {
          if (open === batch) open = undefined;
          return settle(batch.calls);
        });
      });
  }
}
