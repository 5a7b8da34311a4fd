const KNOWN = String.raw`jquery(?:[ .-](?:ui|migrate))?|bootstrap|popper|react(?:-dom|-router)?|preact|vue(?:\.js|-router)?|angular(?:js)?|svelte|lit|polymer|ember|backbone|knockout|alpine|htmx|lodash|underscore|moment|axios|d3|chart\.js|dompurify|handlebars|mustache|marked|tinymce|ckeditor|socket\.io|swagger-ui|workbox`;
const VERSION = String.raw`\d{1,3}\.\d{1,3}(?:\.\d{1,4})?`;
const KNOWN_BANNER = new RegExp(String.raw`\b(${KNOWN})(?: JavaScript Library)?[ @-]{1,3}v?(${VERSION})`, 'i');
const ANY_BANNER = new RegExp(String.raw`^[\s!*]{1,20}(?:@license )?([a-z][\w.-]{1,30})[ -]{1,3}v(${VERSION})`, 'i');
const IN_PATH = new RegExp(String.raw`/(${KNOWN})(?:[@/.-]v?(${VERSION}))?(?:[./]|$)`, 'i');
const BANNER_LENGTH = 300;

/** Strings that survive minifying, and that only one library holds. */
const TELLTALES = new Map([
  ['__reactFiber$', 'react'],
  ['__reactInternalInstance$', 'react'],
  ['__v_isRef', 'vue'],
  ['ng-version', 'angular'],
  ['$$hashKey', 'angularjs'],
  ['__lodash_hash_undefined__', 'lodash'],
  ['AxiosError', 'axios'],
  ['htmx:afterSwap', 'htmx'],
  ['__NEXT_DATA__', 'next.js'],
]);

const named = (match: RegExpExecArray | null): string | undefined =>
  match ? [match[1]?.toLowerCase(), match[2]].filter(Boolean).join(' ') : undefined;

/** Each of these gives a name, with a version where it knows one: `jquery 3.7.1`. */
export function libraryInComment(comment: string): string | undefined {
  const banner = comment.slice(0, BANNER_LENGTH);
  return named(KNOWN_BANNER.exec(banner) ?? ANY_BANNER.exec(banner));
}

export function libraryInPath(path: string): string | undefined {
  const file = path.slice(path.lastIndexOf('/'));
  const inFolder = IN_PATH.exec(path);
  return named(inFolder?.[2] === undefined ? IN_PATH.exec(file) : inFolder);
}

export function libraryInString(text: string): string | undefined {
  return TELLTALES.get(text);
}
