import { decodePercent } from '../../secrets/escapes.ts';
import { type Check, inBody } from '../check.ts';
import type { View } from '../reading/view.ts';
import { notWithdrawn } from '../retest.ts';

const TITLE = /^(?:Index of|Directory listing for|listing directory|Directory:) \[?(\/[^\]]*)\]?$/i;

function iisDirectory({ outline, content }: View): string | undefined {
  const directory = /^\S+ - (\/.*)$/.exec(outline.title)?.[1];
  return directory !== undefined && content.text.includes('>[To Parent Directory]</A>') ? directory : undefined;
}

export const directoryListing: Check = {
  id: 'directory-listing',
  title: 'Directory listing',
  severity: 'low',
  confidence: 'certain',
  cwe: 548,
  description:
    'The server lists the files in a directory. Visitors can find files that nothing links to, such as backups, uploads and old versions.',
  steps: ['Open the page in the evidence.', 'Note that it lists the contents of the directory.'],
  remedy:
    'Turn off directory indexes in the web server, and move files that are not meant to be public out of the web root.',
  applies: (view) => view.isPage,
  find(view) {
    const { title } = view.outline;
    const listed = TITLE.exec(title)?.[1] ?? iisDirectory(view);
    if (listed === undefined) return [];
    // A listing names the directory that was asked for, where an article or a search with such a title does not.
    const [asked = '', named = ''] = [view.url.pathname, listed].map((path) =>
      decodePercent(path).replace(/\/?$/, '/'),
    );
    const isListing = named === '/' ? asked === '/' && view.url.search === '' : asked.endsWith(named);
    return isListing && /<a\s/i.test(view.content.text) ? inBody(title) : [];
  },
  doubt: notWithdrawn,
};
