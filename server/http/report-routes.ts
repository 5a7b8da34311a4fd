import { Hono } from 'hono';
import { reportFormat } from '../../lib/protocol/report.ts';
import { ShuttingDown } from '../hub/hub.ts';
import { fetchReport } from '../hub/report.ts';
import { Refusal } from '../refusal.ts';
import type { Authenticated, Services } from './context.ts';

/** Node's `fetch` gives up on a reply after five, and could not say why. */
const LONGEST_WAIT_MINUTES = 4;

export function reportRoutes({ hub, closing }: Services): Hono<Authenticated> {
  const routes = new Hono<Authenticated>();
  routes.get('/', async (c) => {
    const format = reportFormat.default('html').safeParse(c.req.query('format')).data;
    if (!format) throw new Refusal(400, `The format must be one of ${reportFormat.options.join(', ')}.`);
    const signal = AbortSignal.any([c.req.raw.signal, closing, AbortSignal.timeout(LONGEST_WAIT_MINUTES * 60_000)]);
    try {
      return c.json({ text: await fetchReport(hub, c.var.account, format, signal) });
    } catch (error) {
      if (!signal.aborted) throw error;
      if (closing.aborted) throw new ShuttingDown();
      throw new Refusal(
        503,
        `The report was not ready in ${LONGEST_WAIT_MINUTES} minutes. See whether the browser is waiting for an approval.`,
      );
    }
  });
  return routes;
}
