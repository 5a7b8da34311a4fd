import { Hono } from 'hono';
import { modelSetup } from '../../lib/protocol/model.ts';
import { manageUsers, pair } from '../auth/routes.ts';
import { callbackRoutes } from '../callbacks/routes.ts';
import { readiness, scrape } from '../operations/routes.ts';
import { watchRequests } from '../operations/watch-requests.ts';
import { Refusal } from '../refusal.ts';
import { browserRoutes } from './browser-routes.ts';
import { readBody, readJson, type Authenticated, type Services } from './context.ts';
import { eventRoutes } from './event-routes.ts';
import { ownAddressOnly, type Addresses } from './guards.ts';
import { reportRoutes } from './report-routes.ts';
import { limitStreams, requireToken } from './require-token.ts';
import { sessionRoutes } from './session-routes.ts';

const FAILED = {
  laptop: 'The agent server failed. Check that its disk is not full, and see its server.log.',
  team: 'The agent server failed. Try again, and if it goes on, ask its operator to look at its log.',
};

export function createApp(services: Services, addresses: Addresses): Hono<Authenticated> {
  const { models, outside, operations, team, log } = services;
  const app = new Hono<Authenticated>();

  app.use(watchRequests(services));
  // Prometheus reaches each replica under a name of its own, so this route relies on its token alone.
  if (operations.metrics) app.get('/metrics', scrape(services));
  app.use(ownAddressOnly(addresses));
  app.get('/healthz', (c) => c.json({ status: 'ok' }));
  app.get('/readyz', readiness(services));
  app.post('/api/v1/pair', pair(services));

  // Every route from here on needs a token.
  app.use(requireToken(services));
  app.on('GET', ['/api/v1/mcp', '/api/v1/events'], limitStreams(services));
  app.use('/mcp', limitStreams(services));
  app.post('/api/v1/users', manageUsers(services));
  app.route('/api/v1/mcp', browserRoutes(services));
  app.route('/api/v1/sessions', sessionRoutes(services));
  app.route('/api/v1/events', eventRoutes(services));
  app.route('/api/v1/callbacks', callbackRoutes(services));
  app.route('/api/v1/report', reportRoutes(services));
  app.get('/api/v1/skills', async (c) => c.json(await services.skills.list()));
  app.get('/api/v1/model', (c) => {
    const status = models.status();
    return c.json({ ...status, editable: status.editable && c.var.operator });
  });
  app.put('/api/v1/model', async (c) => {
    if (!c.var.operator) throw new Refusal(403, "Only the server's operator can change the model, its URL or its key.");
    models.save(await readBody(c, modelSetup));
    return c.json(models.status());
  });
  app.all('/mcp', async (c) =>
    outside.fetch(c.var.account, c.req.raw, c.req.method === 'POST' ? await readJson(c) : undefined),
  );

  app.notFound((c) => c.json({ error: 'There is no such route. Check the address, or update the server.' }, 404));
  app.onError((error, c) => {
    if (error instanceof Refusal) return c.json({ error: error.message }, error.status);
    log.error({ method: c.req.method, error }, 'request failed');
    return c.json({ error: team ? FAILED.team : FAILED.laptop }, 500);
  });
  return app;
}
