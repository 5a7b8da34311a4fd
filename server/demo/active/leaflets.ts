import { posix } from 'node:path';
import type { ShopApp } from '../context.ts';
import { HOME, readFile } from './pretend/files.ts';

const FOLDER = `${HOME}/leaflets/`;

/** Flaw (CWE-22): the file's name may climb out of its folder, or be absolute. */
export function leaflets(app: ShopApp): void {
  app.get('/shop/leaflets', (c) => {
    const path = posix.resolve(FOLDER, c.req.query('file') ?? '');
    const content = c.var.fixed && !path.startsWith(FOLDER) ? undefined : readFile(path);
    return content ? c.text(content) : c.text('No such leaflet.', 404);
  });
}
