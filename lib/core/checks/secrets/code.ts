import type { Content } from '../reading/content.ts';
import { outlineOf } from '../reading/outline.ts';
import type { View } from '../reading/view.ts';

const MOST_MATCHES = 200;

export const PLACEHOLDER = /example|sample|dummy|placeholder|your|change_?me|redacted|x{6}|0{8}|\*{3}/i;

/** Code that the site runs, as opposed to code that it displays or hosts. */
export function holdsCode(view: View): boolean {
  return view.isPage || (view.kind === 'script' && view.succeeded && !view.isHostedFile);
}

/** Makes a search of a script, or of a page's inline scripts and comments, that is run once for each distinct body. */
export function codeSearch(pattern: RegExp, counts: (match: string[]) => boolean): (view: View) => string[][] {
  const search = (code: string): string[][] =>
    code
      .matchAll(pattern)
      .take(MOST_MATCHES)
      .map((match) => [...match])
      .filter(counts)
      .toArray();
  const inScript = ({ text }: Content): string[][] => search(text);
  const inPage = (content: Content): string[][] =>
    content
      .once(outlineOf)
      .code.flatMap(([start, end]) => search(content.text.slice(start, end)))
      .slice(0, MOST_MATCHES);
  return (view) => view.content.once(view.kind === 'html' ? inPage : inScript);
}
