import { html } from 'hono/html';
import { posix } from 'node:path';
import type { ShopApp } from '../context.ts';
import { show } from './markup.ts';
import { HOME, readFile } from './pretend/files.ts';

/** Flaw (CWE-22): a path segment is decoded and added to a folder's name, so encoded slashes climb out of it. */
export function policies(app: ShopApp): void {
  app.get('/shop/policies/:name', (c) => {
    const name = c.req.param('name');
    const content = readFile(`${HOME}/policies/${c.var.fixed ? posix.basename(name) : name}`);
    return show(
      c,
      'Our policies',
      html`<p class="card">${content ?? 'There is no such policy.'}</p>`,
      content ? 200 : 404,
    );
  });
}
