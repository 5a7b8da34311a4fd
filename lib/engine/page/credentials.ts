import { type Header, headerValue, headerValues, type NewExchange } from '../../core/exchange.ts';
import { withoutScheme } from '../../core/identities/places.ts';
import { storageHolds } from '../../core/page/held.ts';
import type { Site } from '../../core/identities/stored.ts';
import { isSameSite, TabJar } from '../../core/page/tab-jar.ts';
import { READ_METHODS } from '../../core/request/routine.ts';
import { within } from '../../core/waiting.ts';
import { evaluate } from '../../platform/page/evaluate.ts';
import { fillStorage, keepCookies } from '../../platform/page/host-scripts.ts';
import type { DebugSession } from '../../platform/debugger.ts';
import type { PageRequest } from './fenced-tab.ts';
import type { Stage } from './stage.ts';

const MOST_KEEPERS = 30;
/** A keeper shares a thread with its page, which may itself be waiting for the response. */
const MIRROR_MS = 1000;

/** Who a fenced tab is: its jar, and what each origin's scripts find when they start. */
export class Credentials {
  readonly jar: TabJar;
  readonly #sites: readonly Site[];
  readonly #stage: Stage;
  readonly #keepers = new Map<string, Promise<DebugSession>>();

  constructor(sites: readonly Site[], stage: Stage) {
    this.#sites = sites;
    this.#stage = stage;
    this.jar = new TabJar(sites);
  }

  /** `from` is the page that makes the request, and is missing when it was sent there. */
  headersFor({ url, method, headers, isNavigation, inMainFrame }: PageRequest, from: string | undefined): Header[] {
    if (method === 'OPTIONS' && headerValue(headers, 'access-control-request-method')) return [];
    const isLax = isNavigation && inMainFrame && READ_METHODS.has(method);
    const cookies = this.jar.header(
      url,
      from === undefined || isSameSite(url, from) ? 'strict' : isLax ? 'lax' : 'none',
    );
    const site = this.#siteOf(url);
    // A page sends the token that it finds in its storage. One that it kept elsewhere is sent for it.
    const tokens = (site?.headers ?? []).filter(
      ({ name, value }) => !headerValue(headers, name) && !storageHolds(site?.storage, withoutScheme(value)),
    );
    return [
      ...tokens.map(({ name, value }): Header => [name, value]),
      ...(cookies ? [['Cookie', cookies] as const] : []),
    ];
  }

  async absorb({ request, response }: NewExchange): Promise<void> {
    const lines = headerValues(response?.headers ?? [], 'set-cookie');
    for (const line of lines) this.jar.set(line, request.url, 'server');
    if (lines.length === 0) return;
    const mirrored = Array.from(this.#keepers, async ([origin, keeper]) => this.#mirror(origin, await keeper));
    await within(MIRROR_MS, Promise.allSettled(mirrored));
  }

  /** Must come before an origin's first document. */
  async prepare(url: string): Promise<void> {
    const { origin } = new URL(url);
    if (!this.#keepers.has(origin) && this.#keepers.size < MOST_KEEPERS) this.#keepers.set(origin, this.#keep(origin));
    await this.#keepers.get(origin);
  }

  async #keep(origin: string): Promise<DebugSession> {
    const session = await this.#stage.addKeeper(origin);
    const storage = this.#siteOf(origin)?.storage;
    await Promise.all([this.#mirror(origin, session), storage && evaluate({ session }, fillStorage, storage)]);
    return session;
  }

  #mirror(origin: string, session: DebugSession): Promise<void> {
    const readable = this.jar.held(origin).filter(({ flags }) => !flags?.httpOnly);
    return evaluate({ session }, keepCookies, `${this.#stage.key}Cookies`, readable);
  }

  #siteOf(url: string): Site | undefined {
    const { origin } = new URL(url);
    return this.#sites.find((site) => site.origin === origin);
  }
}
