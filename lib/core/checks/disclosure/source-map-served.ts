import { type Check, inBody } from '../check.ts';
import type { Content } from '../reading/content.ts';
import { notWithdrawn } from '../retest.ts';
import { isLibrary } from './library.ts';

function originalSources({ text }: Content): string | undefined {
  const isMap = /^(?:\)\]\}'?)?\s{0,9}\{/.test(text) && text.includes('"mappings"');
  return isMap ? /"sourcesContent"\s{0,9}:\s{0,9}\[(?=\s{0,40}")/.exec(text)?.[0] : undefined;
}

export const sourceMapServed: Check = {
  id: 'source-map-served',
  title: 'Source map is served',
  severity: 'low',
  confidence: 'certain',
  cwe: 540,
  description:
    'The site serves a source map that holds the original source of its scripts, with comments and file names. That makes hidden features and client-side flaws much easier to find. It is harmless if the source is public anyway.',
  steps: ['Send the request in the evidence.', 'Read the original source in the sourcesContent field.'],
  remedy: 'Leave source maps out of production builds, or serve them only to developers.',
  applies: (view) => view.succeeded && view.url.pathname.endsWith('js.map') && !view.isHostedFile,
  find: (view) => (isLibrary(view) ? [] : inBody(view.content.once(originalSources))),
  doubt: notWithdrawn,
};
