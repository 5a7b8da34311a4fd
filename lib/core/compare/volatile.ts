const VOLATILE_HEADER =
  /^(?:date|age|expires|etag|last-modified|content-length|server-timing|cf-ray|x-(?:runtime|timer|served-by|cache(?:-hits)?|amz-cf-\w+|.*-time)|.*rate-?limit-(?:remaining|reset))$/i;
const ONE_TIME_NAME =
  /csrf|xsrf|nonce|authenticity|verification_?token|viewstate|eventvalidation|sectok|(?:request|trace|span|correlation)[-_]?id|traceparent/i;
const TIMING_NAME = /(?:^|[\W_])(?:took|elapsed|latency|uptime|now|ts|_)$/i;

const TIME =
  /\b\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?|\b\w{3}, \d\d[ -]\w{3}[ -]\d{2,4} \d\d:\d\d:\d\d \w{3}/g;
const EPOCH = /\b1[5-9]\d{8}(?:\d{3})?\b/g;
const TIME_NAME = /time|date|expir|(?:_at|At|\b(?:iat|exp|t))$/;
const DURATION = /\b\d{1,6}(?:\.\d{1,9})? ?(?:ms|µs)\b/g;
/** The value that soon follows a telling name, as in `nonce="…"` and `name="csrf" value="…"`. */
const ONE_TIME_VALUE = new RegExp(
  `((?:${ONE_TIME_NAME.source})[^<>;&]{0,40}?["'=: -])(?:\\{\\{secret:\\d+\\}\\}|[\\w+/-]{12,}=*)`,
  'gi',
);

/** Whether a header or field of this name differs between any two requests. */
export function isVolatile(name: string, isHeader: boolean): boolean {
  return ONE_TIME_NAME.test(name) || (isHeader ? VOLATILE_HEADER : TIMING_NAME).test(name);
}

/** The text with its times, timings and one-time values blanked. Ids and other credentials stay: they are evidence. */
export function steady(text: string, name = ''): string {
  const blanked = text
    .replace(TIME, '<time>')
    .replace(DURATION, '<timing>')
    .replace(ONE_TIME_VALUE, '$1<one-time value>');
  return TIME_NAME.test(name) ? blanked.replace(EPOCH, '<time>') : blanked;
}

/** What `steady` blanked, in words. */
export function blankedKinds(steadied: string): string[] {
  return Array.from(steadied.matchAll(/<(time|timing|one-time value)>/g), ([, kind]) => `${kind}s`);
}
