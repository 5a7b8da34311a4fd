import { holdsHandle } from '../secrets/handle.ts';
import { splitUrl, templateSegments } from '../site-map/template.ts';
import type { Target } from './target.ts';

const MOST_FRAGMENTS = 40;

function shapeOf(fragment: string): string {
  const { path, query } = splitUrl(fragment.slice(1));
  return /^#!?\/|=/.test(fragment) ? `${templateSegments(path).join('/')}?${query.replace(/=[^&]*/g, '')}` : '';
}

/** Adds one of each kind of fragment that a target's page, at `url`, was shown with. */
export function withFragments(target: Target, url: string, shown: readonly string[]): Target {
  const fragments = shown.filter((page) => page.startsWith(`${url}#`)).map((page) => page.slice(url.length));
  const distinct = new Map(fragments.filter((each) => !holdsHandle(each)).map((each) => [shapeOf(each), each]));
  distinct.delete('');
  return { ...target, fragments: [...distinct.values()].slice(0, MOST_FRAGMENTS) };
}
