import type { ShopApp } from '../context.ts';
import type { Program } from './pretend/programs.ts';
import { runShell } from './pretend/shell.ts';

const weather: Program = ([place = '']) => `Dry, with a light wind, around ${place}.`;

/** Flaw (CWE-78): a request header goes into a command line between double quotes, where substitutions still run. */
export function forecast(app: ShopApp): void {
  app.get('/api/shop/forecast', (c) => {
    const place = c.req.header('X-Store') ?? 'Exampleton';
    return c.json({ message: c.var.fixed ? weather([place], '') : runShell(`weather "${place}"`, { weather }) });
  });
}
