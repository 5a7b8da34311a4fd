import { type Check, mark, markHeaders } from '../check.ts';
import type { Content } from '../reading/content.ts';
import { isLibrary } from './library.ts';

/** Only the last line counts. Bundlers and style loaders hold the same words in their own code. */
function mapComment({ text }: Content): string | undefined {
  const script = text.trimEnd();
  const line = script.slice(script.lastIndexOf('\n') + 1);
  return /^\/\/[#@] ?sourceMappingURL=\S{1,200}/.exec(line)?.[0];
}

export const sourceMapNamed: Check = {
  id: 'source-map-named',
  title: 'Script points to a source map',
  severity: 'info',
  confidence: 'tentative',
  cwe: 540,
  description:
    "One of the site's own scripts names a source map or has one built in. If the map can be fetched, it may hold the original source with its comments. The map itself was not requested.",
  steps: [
    'Send the request in the evidence.',
    'Request the highlighted address, relative to the script, to see whether the map is served.',
  ],
  remedy:
    'Leave source maps and the comments that name them out of production builds, or serve the maps only to developers.',
  applies: (view) => view.kind === 'script' && view.succeeded && !view.isHostedFile && !isLibrary(view),
  find(view) {
    const highlights = [
      ...markHeaders(view, 'sourcemap', 'x-sourcemap'),
      ...mark('response.body', view.content.once(mapComment)),
    ];
    return highlights.length > 0 ? [{ highlights }] : [];
  },
};
