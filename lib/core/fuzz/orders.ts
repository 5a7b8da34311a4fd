import { runCodecs } from '../codecs.ts';
import type { Order } from '../request/order.ts';
import { type Placed, scheduleOf } from './schedule.ts';
import type { FuzzJob } from './stored.ts';

const utf8 = new TextDecoder();

export async function orderFor(job: FuzzJob, placed: readonly Placed[]): Promise<Order> {
  const { originalId, identity, encode, raw, removeHeaders } = job;
  const insertions = [];
  for (const { point, value } of placed)
    insertions.push({ point, raw, value: encode.length > 0 ? utf8.decode(await runCodecs(value, encode)) : value });
  return { originalId, identity, edits: { removeHeaders, insertions } };
}

/** The orders of the first steps that are still to be done. */
export async function nextOrders(job: FuzzJob, most: number, finished: ReadonlySet<number>): Promise<Order[]> {
  const schedule = scheduleOf(job);
  const orders: Order[] = [];
  for (let index = 0; index < schedule.count && orders.length < most; index++)
    if (!finished.has(index)) orders.push(await orderFor(job, schedule.at(index)));
  return orders;
}
