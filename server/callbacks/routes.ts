import { Hono } from 'hono';
import { addressOrder, collectOrder, LISTENER_IS_OFF } from '../../lib/protocol/callbacks.ts';
import { type Authenticated, readBody, type Services } from '../http/context.ts';
import { Refusal } from '../refusal.ts';

const MAX_ORDER_KIB = 16;

export function callbackRoutes({ callbacks: { store, listener } }: Services): Hono<Authenticated> {
  const routes = new Hono<Authenticated>();
  routes.get('/', (c) => c.json({ listener: listener ?? null }));
  routes.post('/addresses', async (c) => {
    if (!listener) throw new Refusal(409, LISTENER_IS_OFF);
    const ids = await store.create(c.get('device'), await readBody(c, addressOrder, MAX_ORDER_KIB));
    return c.json({ addresses: ids.map((id) => ({ id, url: `${listener.url}/${id}` })) });
  });
  routes.post('/collect', async (c) =>
    c.json({ interactions: await store.collect(c.get('device'), await readBody(c, collectOrder, MAX_ORDER_KIB)) }),
  );
  return routes;
}
