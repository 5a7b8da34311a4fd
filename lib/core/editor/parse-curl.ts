import { fromByteString, textBody, toByteString } from '../body-text.ts';
import { type Header, headerValue, type HttpRequest, withoutFragment } from '../exchange.ts';
import { type CurlOption, curlOptions, HARMLESS } from './curl-options.ts';
import { bashWords, cmdWords } from './shell-words.ts';

export interface Pasted {
  request: HttpRequest;
  /** What was left out or assumed. */
  notes: string[];
}

/** A prompt may come first, and so may the pipe through which `formatRequest` gives curl a binary body. */
export const CURL_START = /^(?:[$%>] +)?(?:printf %s ([\w+/=]+) \| base64 -d \| )?curl(?:\.exe)?(?=\s)/i;
const CMD_QUOTING = /^[^']*?\s\^(?:"|[ \t]*\r?\n)/;
const BOUNDARY = '------------------------SidescopeFormBoundary';

const asText = (bytes: string): string => new TextDecoder().decode(fromByteString(bytes));

function percentEncoded(argument: string): string {
  const equals = argument.indexOf('=');
  const value = argument.slice(equals + 1).replace(/[^\w.~-]/g, (byte) => {
    return byte === ' ' ? '+' : `%${fromByteString(byte).toHex().toUpperCase()}`;
  });
  return equals > 0 ? `${argument.slice(0, equals)}=${value}` : value;
}

function readsFile({ name, value }: CurlOption): boolean {
  if (name === 'cookie') return value !== '' && !value.includes('=');
  if (name === 'form') return /^[^=]*=[@<]/.test(value);
  if (name === 'data-urlencode' || name === 'url-query') return /^[^=]*@/.test(value);
  if (name === 'upload-file' || name === 'config') return true;
  return /^(?:header|json|data(?:-ascii|-binary)?)$/.test(name) && value.startsWith('@');
}

function multipart(fields: readonly CurlOption[]): string {
  const parts = fields.map(({ name: option, value: field }) => {
    const [, name = '', value = ''] = /^([^=]*)=?([^]*)/.exec(field) ?? [];
    const [, content = value, type] = option === 'form' ? (/^([^]*);type=([^;]*)$/.exec(value) ?? []) : [];
    const unquoted =
      option === 'form' && /^"[^]*"$/.test(content) ? content.slice(1, -1).replace(/\\(["\\])/g, '$1') : content;
    const head = `Content-Disposition: form-data; name="${name.replaceAll('"', '%22')}"\r\n`;
    return `--${BOUNDARY}\r\n${head}${type ? `Content-Type: ${type}\r\n` : ''}\r\n${unquoted}\r\n`;
  });
  return parts.length === 0 ? '' : `${parts.join('')}--${BOUNDARY}--\r\n`;
}

/** As in curl, `Name:` takes a header away, `Name;` sends it empty, and a given header replaces an implied one. */
function headersOf(lines: readonly string[], implied: Record<string, string | undefined>): Header[] {
  const given = lines.map((line) => {
    const [, name, mark, value = ''] = /^(:?[^:;]+)([:;])([^]*)/.exec(line) ?? [];
    if (name === undefined) throw new Error(`"${line.slice(0, 80)}" is not a header. Write it as "Name: value".`);
    return { name: name.trim(), value: value.trim(), isRemoval: mark === ':' && value.trim() === '' };
  });
  const named = given.map(({ name, value }): Header => [name, value]);
  return [
    ...named.filter((_, index) => !given[index]?.isRemoval),
    ...Object.entries(implied).flatMap(([name, value]): Header[] =>
      value && headerValue(named, name) === undefined ? [[name, asText(value)]] : [],
    ),
  ];
}

function addressOf(addresses: readonly string[], query: readonly string[]): string {
  const address = addresses.find((word) => /^https?:\/\//i.test(word)) ?? addresses[0];
  if (address === undefined) throw new Error('This curl command has no URL. Copy the whole command.');
  const url = withoutFragment(/^[a-z][a-z\d+.-]*:\/\//i.test(address) ? address : `http://${address}`);
  if (!/^https?:/i.test(url)) throw new Error('Only http and https URLs can be opened.');
  return asText(query.length === 0 ? url : `${url}${url.includes('?') ? '&' : '?'}${query.join('&')}`);
}

function build(options: readonly CurlOption[], notes: string[]): HttpRequest {
  const used = new Set<CurlOption>();
  const take = (pattern: RegExp): CurlOption[] => {
    const matches = options.filter(({ name }) => pattern.test(name));
    for (const option of matches) used.add(option);
    return matches;
  };
  const all = (name: string): string[] => take(new RegExp(`^${name}$`)).map(({ value }) => value);
  const last = (name: string): string | undefined => all(name).at(-1);

  const [json, form, toQuery] = [all('json'), take(/^form(?:-string)?$/), last('get') !== undefined];
  const data = take(/^data(?:-raw|-ascii|-binary|-urlencode)?$/).map(({ name, value }) =>
    name === 'data-urlencode' ? percentEncoded(value) : value,
  );
  const body = [
    {
      given: form,
      type: `multipart/form-data; boundary=${BOUNDARY}`,
      bytes: multipart(form.filter(({ value }) => value !== '')),
    },
    { given: json, type: 'application/json', bytes: json.join('') },
    { given: toQuery ? [] : data, type: 'application/x-www-form-urlencoded', bytes: data.join('&') },
  ].find(({ given }) => given.length > 0);

  const [user, bearer, range] = [last('user'), last('oauth2-bearer'), last('range')];
  const headers = headersOf(all('header').map(asText), {
    'User-Agent': last('user-agent'),
    Referer: last('referer'),
    Cookie: all('cookie').join('; '),
    Authorization: user ? `Basic ${btoa(user.includes(':') ? user : `${user}:`)}` : bearer && `Bearer ${bearer}`,
    Range: range && `bytes=${range}`,
    'Content-Type': body?.type,
    Accept: json.length > 0 ? 'application/json' : undefined,
  });
  const addresses = all('url');
  const url = addressOf(addresses, [...(toQuery ? data : []), ...all('url-query').map(percentEncoded)]);
  const sending = last('upload-file') === undefined ? body && 'POST' : 'PUT';
  const implied = last('head') === undefined ? (sending ?? 'GET') : 'HEAD';
  const method = last('request') ?? implied;

  if (addresses.length > 1) notes.push(`Only one of its ${addresses.length} URLs or stray words was used.`);
  const unknown = options.filter((option) => !used.has(option) && !HARMLESS.has(option.name));
  const flags = new Set(unknown.map(({ name }) => (name.length > 1 ? `--${asText(name)}` : `-${name}`)));
  if (flags.size > 0) notes.push(`Left out, since the editor has no such option: ${[...flags].join(' ')}`);
  return { method, url, headers, body: { bytes: fromByteString(body?.bytes ?? '') } };
}

export function parseCurl(text: string): Pasted {
  const [start = '', piped] = CURL_START.exec(text) ?? [];
  const command = toByteString(textBody(text.slice(start.length)).bytes);
  const { words, expands, continues } = CMD_QUOTING.test(command) ? cmdWords(command) : bashWords(command);
  if (words.some((word) => /^(?:\xE2\x80[\x98\x9C\x93\x94])/.test(word)))
    throw new Error('The command has curly quotes or dashes from a word processor. Replace them with plain ones.');

  const notes: string[] = [];
  if (expands) notes.push('Shell variables and commands were kept as they are written.');
  if (continues) notes.push('What follows the curl command was left out.');
  const options = curlOptions(words).flatMap((option): CurlOption[] => {
    if (piped !== undefined && option.value === '@-') return [{ name: 'data-raw', value: atob(piped) }];
    if (!readsFile(option)) return [option];
    notes.push(`Files are never read, so --${option.name} ${asText(option.value)} was left out.`);
    // The request keeps the method and the type that the file would have given it.
    return /^(?:data|json|form|upload-file)/.test(option.name) ? [{ name: option.name, value: '' }] : [];
  });
  return { request: build(options, notes), notes };
}
