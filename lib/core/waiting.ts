/** Settles as `work` does, or rejects with the signal's reason as soon as it aborts. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Gives the value of `work`, or `undefined` if that takes longer than `ms`. */
export async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), ms);
  try {
    return await Promise.race([work, late.promise]);
  } finally {
    clearTimeout(timer);
  }
}

export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  const never = new Promise<never>(() => {});
  await within(ms, signal ? unlessAborted(never, signal) : never);
}

/** Runs jobs one after another, in the order given. */
export class Serial {
  #tail: Promise<unknown> = Promise.resolve();

  run<T>(job: () => Promise<T>): Promise<T> {
    const result = this.#tail.then(job);
    this.#tail = result.catch(() => {});
    return result;
  }
}

/** A batch this large means that more are coming, so the next one waits a moment and is cheaper for each item. */
const BUSY_BATCH = 4;
const LINGER_MS = 12;

interface Batching<Item> {
  /** The queue in which batches take their turns, if other work shares it. */
  serial?: Serial;
  /** The share of a batch's room that an item takes, from 0 to 1. */
  weigh?: (item: Item) => number;
}

/** Gathers the items that arrive while one batch is being flushed into the next. */
export function batched<Item>(
  flush: (items: Item[]) => Promise<void>,
  { serial = new Serial(), weigh }: Batching<Item> = {},
): (item: Item) => Promise<void> {
  let open: { items: Item[]; weight: number; flushed: Promise<void> } | undefined;
  let busyUntil = 0;
  return (item) => {
    const weight = weigh?.(item) ?? 0;
    if (!open || open.weight + weight > 1) {
      const items: Item[] = [];
      const flushed = serial.run(async () => {
        if (open?.items === items && performance.now() < busyUntil) await sleep(LINGER_MS);
        if (open?.items === items) open = undefined;
        await flush(items);
        busyUntil = items.length >= BUSY_BATCH ? performance.now() + LINGER_MS : 0;
      });
      open = { items, weight: 0, flushed };
    }
    open.items.push(item);
    open.weight += weight;
    return open.flushed;
  };
}
