// Fills `dist`, which is what the npm package holds. Node does not run TypeScript from inside node_modules.
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { bundleServer } from './bundle-server.ts';

const ROOT = join(import.meta.dirname, '../..');
const DIST = join(ROOT, 'dist');

await rm(DIST, { recursive: true, force: true });
// It lies as deep as `server` does, so a path that leads up to the package's own files holds in both.
await bundleServer(join(ROOT, 'server'), DIST);
await cp(join(ROOT, '.output/chrome-mv3'), join(DIST, 'extension'), {
  recursive: true,
  filter: (path) => !path.endsWith('.sha256'),
});
