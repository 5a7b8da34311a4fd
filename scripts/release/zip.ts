import { join } from 'node:path';
import { zip } from 'wxt';

const ROOT = join(import.meta.dirname, '../..');

await zip({
  root: ROOT,
  // Apart from the build that `npm start` loads, which must keep its key.
  outDirTemplate: 'store',
  hooks: {
    // The Chrome Web Store refuses a manifest with a key, and assigns an id of its own.
    'build:manifestGenerated': (_, manifest) => {
      delete manifest.key;
    },
  },
});
