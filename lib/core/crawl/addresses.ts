const LONGEST_ADDRESS = 2000;
const MOST_MENTIONS = 5000;

const ABSOLUTE = /^(?:(?:http|ws)s?:)?\/\/[\w[{][^\s<>"\\]*$/i;
const ROOTED = /^(?:\.{1,2}\/)*\.{0,2}\/(?=[\w.~@%:{-]*[a-z\d])[\w.~@%:{}/,;=+!-]{2,}(?:[?#][^\s<>"\\]*)?$/i;
const PAGE_FILE = /^[\w-][\w./{}-]*\.(?:php\d?|aspx?|ashx|jsp|do|action|cgi|html?|json|xml|pdf)(?:[?#][^\s<>"\\]*)?$/i;
const API_PATH = /^(?:api|rest|graphql|v\d)\/[\w./{}-]+(?:\?[^\s<>"\\]*)?$/i;
const HASH_ROUTE = /^#!?\/[\w{][^\s<>"\\]*$/;
const MENTION = /(?<=^|[\s"'`(=,;>[])(?:https?:\/\/|\.{0,2}\/)[^\s<>"'`\\)\]]{2,2000}/gi;
const QUOTED_ATTRIBUTE = /\b(?:href|src|(?<!-)action)=["'](?![#{]|(?!http)\w{1,20}:)([^"'<>\s]{1,2000})["']/gi;
const STYLE_ADDRESS =
  /(?:url\(\s{0,9}|@import\s{0,9}(?=["'])|image-set\(\s{0,9}(?=["']))(?:"([^"\n]{1,2000})"|'([^'\n]{1,2000})'|([^\s"'()]{1,2000})\s{0,9}\))/gi;

/** Whether a whole string is an address by its looks alone. */
export function looksLikeAddress(text: string): boolean {
  return (
    text.length <= LONGEST_ADDRESS &&
    [ABSOLUTE, ROOTED, PAGE_FILE, API_PATH, HASH_ROUTE].some((shape) => shape.test(text))
  );
}

/** The addresses in prose, a comment or a scrap of markup. */
export function addressesIn(text: string): string[] {
  if (looksLikeAddress(text)) return [text];
  const mentioned = text
    .matchAll(MENTION)
    .map(([address]) => address.replace(/[.,;:!?*$]{1,5}$/, ''))
    // A place in a stack trace is a file on the server.
    .filter(
      (address) => looksLikeAddress(address) && !/\.\w+:\d+(?::\d+)?$/.test(address.replace(/^.*?\/\/[^/]*/, '')),
    );
  const quoted = text.matchAll(QUOTED_ATTRIBUTE).map(([, address = '']) => address);
  return [...new Set([...mentioned.take(MOST_MENTIONS), ...quoted.take(MOST_MENTIONS)])];
}

export function addressesInStyle(css: string): string[] {
  return css
    .matchAll(STYLE_ADDRESS)
    .flatMap(([, double, single, bare]) => [double ?? single ?? bare ?? ''])
    .take(MOST_MENTIONS)
    .toArray();
}
