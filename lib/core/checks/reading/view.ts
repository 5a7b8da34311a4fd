import { bodyText } from '../../body-text.ts';
import { type Exchange, headerValue, type HttpRequest, type HttpResponse, mediaType } from '../../exchange.ts';
import { decodeLayer } from '../../secrets/escapes.ts';
import { cookieFields, type Field } from '../../site-map/fields.ts';
import { Content, ContentMemory } from './content.ts';
import { CookieMemory, cookiesSet, isSessionCookie, type SetCookie } from './cookies.ts';
import { EMPTY_OUTLINE, type Outline, outlineOf } from './outline.ts';

const NOT_FROM_THE_WIRE = /came from the browser's cache|service worker gave|did not report the headers/;
const NOT_NAVIGATED =
  /^(?:fetch|xhr|script|stylesheet|image|font|media|manifest|ping|preflight|eventsource|empty|style)$/;
/** A code host or a file store hands these out as they were uploaded. They say nothing of the site itself. */
const HOSTED_FILE = /\/(?:raw|blob|attachments?|snippets?|gists?|pastes?)\//i;
const NONE: readonly string[] = [];

type Kind = 'html' | 'script' | 'json' | 'text' | 'other';

function kindOf(type: string): Kind {
  if (type === 'text/html' || type === 'application/xhtml+xml') return 'html';
  if (type.endsWith('json')) return 'json';
  if (type.endsWith('javascript') || type.endsWith('ecmascript')) return 'script';
  return type === '' || type === 'text/plain' || /[/+]xml$/.test(type) ? 'text' : 'other';
}

function startsAsDocument({ text }: Content): boolean {
  return /<(?:!doctype html|html|head|body)[\s>]/i.test(text.slice(0, 2048));
}

/** What a scanner carries from one exchange to the next. */
export class Memory {
  readonly contents = new ContentMemory();
  readonly cookies = new CookieMemory();
}

/** One exchange as all checks share it. Whatever is costly is worked out once, when it is first asked for. */
export class View {
  readonly exchange: Exchange;
  readonly request: HttpRequest;
  readonly response: HttpResponse;
  readonly url: URL;
  readonly mediaType: string;
  readonly kind: Kind;
  readonly content: Content;
  readonly cookies: readonly SetCookie[];
  /** Those of `cookies` that carry a session. */
  readonly sessionCookies: readonly SetCookie[];
  readonly memory: Memory;
  readonly #headers = new Map<string, string[]>();
  readonly #derived = new Map<(view: View) => unknown, unknown>();

  constructor(exchange: Exchange, response: HttpResponse, url: URL, memory: Memory) {
    this.exchange = exchange;
    this.request = exchange.request;
    this.response = response;
    this.url = url;
    this.memory = memory;
    for (const [name, value] of response.headers) {
      const values = this.#headers.get(name.toLowerCase());
      if (values) values.push(value);
      else this.#headers.set(name.toLowerCase(), [value]);
    }
    this.mediaType = mediaType(response.headers);
    this.kind = kindOf(this.mediaType);
    this.content = new Content(response, memory.contents);
    const lines = this.headers('set-cookie');
    this.cookies = lines.length > 0 ? cookiesSet(lines, exchange.startedAt) : [];
    this.sessionCookies = this.cookies.filter(({ name, value }) => isSessionCookie(name, value));
  }

  /** A response header's values, by its name in lower case. */
  headers(name: string): readonly string[] {
    return this.#headers.get(name) ?? NONE;
  }

  header(name: string): string | undefined {
    return this.#headers.get(name)?.[0]?.trim();
  }

  requestHeader(name: string): string | undefined {
    return headerValue(this.request.headers, name);
  }

  once<Result>(derive: (view: View) => Result): Result {
    if (!this.#derived.has(derive)) this.#derived.set(derive, derive(this));
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- each entry is the result of its own key
    return this.#derived.get(derive) as Result;
  }

  get isHttps(): boolean {
    return this.url.protocol === 'https:' || this.url.protocol === 'wss:';
  }

  get succeeded(): boolean {
    return this.response.status >= 200 && this.response.status < 300;
  }

  /** The application made this request. What a tester or the agent put into their own is not the site's fault. */
  get isOrganic(): boolean {
    return this.exchange.source === 'browser' || this.exchange.source === 'import';
  }

  /** Only then does a missing header mean that the server left it out. */
  get hasAllHeaders(): boolean {
    return this.response.status !== 304 && !this.exchange.remarks?.some((remark) => NOT_FROM_THE_WIRE.test(remark));
  }

  get isHostedFile(): boolean {
    return HOSTED_FILE.test(this.url.pathname) || /^attachment/i.test(this.header('content-disposition') ?? '');
  }

  /** HTML that the application meant to serve, whole or as a fragment. */
  get isPage(): boolean {
    return this.kind === 'html' && this.succeeded && this.response.body.bytes.length > 0 && !this.isHostedFile;
  }

  /** A page that a browser shows as a document, with the headers that the server sent. */
  get isDocument(): boolean {
    return this.kind === 'html' && this.once(isDocument);
  }

  get outline(): Outline {
    return this.kind === 'html' ? this.content.once(outlineOf) : EMPTY_OUTLINE;
  }

  get sentSessionCookies(): readonly Field[] {
    return this.once(sentSessionCookies);
  }

  get hasCredentials(): boolean {
    return this.requestHeader('authorization') !== undefined || this.sentSessionCookies.length > 0;
  }

  /** Whether the response only repeats this text from the request. */
  echoes(text: string): boolean {
    const sent = this.once(sentText);
    return sent.includes(text) || sent.includes(decodeLayer(text));
  }

  /** An address in the page, as the browser would read it. */
  resolve(address: string): URL | null {
    return URL.parse(address, this.once(baseUrl));
  }
}

function isDocument(view: View): boolean {
  if (!view.isPage || !view.hasAllHeaders || view.response.status === 206) return false;
  const { resourceType } = view.exchange;
  if (resourceType === 'document' && view.isOrganic) return true;
  const purpose = view.requestHeader('sec-fetch-dest') ?? (view.isOrganic ? resourceType : '');
  return !NOT_NAVIGATED.test(purpose) && view.content.once(startsAsDocument);
}

function sentSessionCookies({ request }: View): Field[] {
  return cookieFields(request.headers).filter(({ name, value }) => isSessionCookie(name, value));
}

function sentText({ request }: View): string {
  const raw = [request.url, ...request.headers.flat(), bodyText(request)].join('\n');
  return `${raw}\n${decodeLayer(raw)}\n${decodeLayer(raw.replaceAll('+', ' '))}`;
}

function baseUrl({ outline, url }: View): string {
  return (URL.parse(outline.base ?? '', url.href) ?? url).href;
}
