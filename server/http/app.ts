import { Hono } from 'hono';
import { modelSetup } from '../../lib/protocol/model.ts';
import { pairRequest } from '../../lib/protocol/sessions.ts';
import { callbackRoutes } from '../callbacks/routes.ts';
import { Refusal } from '../refusal.ts';
import { browserRoutes } from './browser-routes.ts';
import { readBody, readJson, type Authenticated, type Services } from './context.ts';
import { eventRoutes } from './event-routes.ts';
import { ownAddressOnly, requireToken, type Addresses } from './guards.ts';
import { reportRoutes } from './report-routes.ts';
import { sessionRoutes } from './session-routes.ts';

const MAX_PAIRING_KIB = 4;

export function createApp(services: Services, addresses: Addresses): Hono<Authenticated> {
  const { tokens, pairing, models, outside, log } = services;
  const app = new Hono<Authenticated>();

  app.use(ownAddressOnly(addresses));
  app.get('/healthz', (c) => c.json({ status: 'ok' }));
  app.post('/api/v1/pair', async (c) => {
    pairing.redeem((await readBody(c, pairRequest, MAX_PAIRING_KIB)).code);
    return c.json({ token: await tokens.addDevice() });
  });

  // Every route from here on needs a token.
  app.use(requireToken(tokens));
  app.route('/api/v1/mcp', browserRoutes(services));
  app.route('/api/v1/sessions', sessionRoutes(services));
  app.route('/api/v1/events', eventRoutes(services));
  app.route('/api/v1/callbacks', callbackRoutes(services));
  app.route('/api/v1/report', reportRoutes(services));
  app.get('/api/v1/skills', async (c) => c.json(await services.skills.list()));
  app.get('/api/v1/model', (c) => c.json(models.status()));
  app.put('/api/v1/model', async (c) => {
    models.save(await readBody(c, modelSetup));
    return c.json(models.status());
  });
  app.all('/mcp', async (c) => outside.fetch(c.req.raw, c.req.method === 'POST' ? await readJson(c) : undefined));

  app.notFound((c) => c.json({ error: 'There is no such route. Check the address, or update the server.' }, 404));
  app.onError((error, c) => {
    if (error instanceof Refusal) return c.json({ error: error.message }, error.status);
    log.error({ method: c.req.method, error }, 'request failed');
    return c.json({ error: 'The agent server failed. Check that its disk is not full, and see its server.log.' }, 500);
  });
  return app;
}
