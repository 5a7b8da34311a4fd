import type { Handler } from 'hono';
import { digest } from '../auth/tokens.ts';
import type { Authenticated, Services } from '../http/context.ts';
import { bearerToken, refuseStranger } from '../http/require-token.ts';

export function readiness({ operations }: Services): Handler<Authenticated> {
  return (c) => c.json({ status: operations.status }, operations.status === 'ready' ? 200 : 503);
}

export function scrape({ operations: { metrics, settings } }: Services): Handler<Authenticated> {
  return (c) => {
    const { metricsToken } = settings;
    if (metrics && metricsToken && digest(bearerToken(c) ?? '') === digest(metricsToken)) return metrics.scrape();
    throw refuseStranger(c, "Metrics need the token that the server's SIDESCOPE_METRICS_TOKEN sets.");
  };
}
