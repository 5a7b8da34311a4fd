import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';

/** Flaws (CWE-548, CWE-538): the folder lists its files, and one of them is the deployment's settings. */
export function manuals(app: ShopApp): void {
  app.get('/manuals/', (c) => {
    if (c.var.fixed) return c.notFound();
    return c.html(
      html`<!doctype html>
        <title>Index of /manuals/</title>
        <link rel="icon" href="data:," />
        <h1>Index of /manuals/</h1>
        <ul>
          <li><a href=".env">.env</a></li>
          <li><a href="tent.txt">tent.txt</a></li>
        </ul>`,
    );
  });

  app.get('/manuals/tent.txt', (c) => c.text('Put the poles in first.'));

  app.get('/manuals/.env', (c) => (c.var.fixed ? c.notFound() : c.text('DATABASE_HOST=orders.internal\nDEBUG=1\n')));
}
