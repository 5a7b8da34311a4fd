import type { View } from '../reading/view.ts';

const LIBRARY =
  /\/(?:node_modules|bower_components|vendors?|npm|ajax\/libs)\/|@\d{1,4}\.\d|\/(?:jquery|bootstrap|popper|react|vue|angular|lodash|underscore|moment|d3|chart|axios|htmx|swagger-ui|purify|workbox)[.-][^/]{0,80}$/i;

/** The source of a public library is no secret. */
export function isLibrary({ url }: View): boolean {
  return LIBRARY.test(url.pathname);
}
