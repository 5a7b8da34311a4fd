import type { Exchange, StreamMessage } from '../../core/exchange.ts';
import { Churn } from '../../core/traffic/churn.ts';
import { weigh } from '../../core/traffic/history.ts';
import type { TrafficStore } from '../../core/traffic/store.ts';
import type { Control } from './transfers.ts';

const PAGE_MESSAGES = 128;

/** Takes ids as a search gives them, and reads the oldest first. */
export async function* exchangesOf(
  traffic: TrafficStore,
  ids: Uint32Array,
  control: Control,
): AsyncGenerator<Exchange> {
  const churn = new Churn();
  let done = 0;
  for await (const exchange of traffic.read(ids.toReversed())) {
    control.signal.throwIfAborted();
    control.onProgress(++done / ids.length);
    churn.count(weigh(exchange));
    yield exchange;
  }
}

/** A stream that is still live is read only as far as it had come. */
export async function* messagesOf(
  traffic: TrafficStore,
  id: number,
  signal: AbortSignal,
): AsyncGenerator<StreamMessage[]> {
  const { total } = await traffic.streamMessages(id, { offset: 0, limit: 0 });
  for (let offset = 0; offset < total; offset += PAGE_MESSAGES) {
    signal.throwIfAborted();
    yield (await traffic.streamMessages(id, { offset, limit: PAGE_MESSAGES })).rows;
  }
}
