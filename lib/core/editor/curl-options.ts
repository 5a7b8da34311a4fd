/** An option under its long name. An address with no option before it is a `url`. */
export interface CurlOption {
  name: string;
  value: string;
}

const set = (names: string): ReadonlySet<string> => new Set(names.split(' '));

const LONG_NAMES = new Map(
  (
    'A:user-agent b:cookie c:cookie-jar C:continue-at d:data D:dump-header e:referer E:cert F:form G:get g:globoff ' +
    'H:header I:head i:include k:insecure K:config L:location m:max-time o:output r:range s:silent S:show-error ' +
    'T:upload-file u:user U:proxy-user v:verbose w:write-out x:proxy X:request y:speed-time Y:speed-limit z:time-cond'
  )
    .split(' ')
    .map((pair) => [pair.charAt(0), pair.slice(2)]),
);

/** Options that we leave out are here too, so that their values are not taken for the address. */
const TAKES_VALUE = set(
  'url url-query request header user-agent referer cookie user oauth2-bearer range json data data-raw data-ascii ' +
    'data-binary data-urlencode form form-string upload-file config cookie-jar continue-at dump-header cert cert-type ' +
    'key cacert capath ciphers max-time connect-timeout output output-dir proxy proxy-user proxy-header noproxy socks5 ' +
    'write-out speed-time speed-limit time-cond resolve connect-to retry retry-delay max-redirs limit-rate interface ' +
    'unix-socket aws-sigv4 request-target tls-max trace trace-ascii',
);

/** These change what curl prints or how it reads the address, and not the request. */
export const HARMLESS = set('compressed silent show-error verbose include globoff path-as-is basic');

export function curlOptions(words: readonly string[]): CurlOption[] {
  const options: CurlOption[] = [];
  const rest = words.values();
  const add = (name: string, attached: string | undefined): void => {
    const value = TAKES_VALUE.has(name) ? (attached ?? rest.next().value) : '';
    if (value === undefined) throw new Error(`--${name} has no value. Copy the whole command.`);
    options.push({ name, value });
  };
  for (const word of rest) {
    if (word.startsWith('--')) {
      const [, name = '', attached] = /^--([^=]*)(?:=([^]*))?/.exec(word) ?? [];
      if (name !== '') add(name, attached);
    } else if (word.startsWith('-')) {
      for (let at = 1; at < word.length; at++) {
        const name = LONG_NAMES.get(word.charAt(at)) ?? word.charAt(at);
        add(name, word.slice(at + 1) || undefined);
        if (TAKES_VALUE.has(name)) break;
      }
    } else add('url', word);
  }
  return options;
}
