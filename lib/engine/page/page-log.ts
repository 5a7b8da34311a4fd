import { z } from 'zod';
import { consoleEvent, errorEvent, logEvent, type PageEvent } from '../../core/page/events.ts';
import { NO_SOCKETS, WORKER_EXTRAS } from '../../core/page/fence-headers.ts';
import { parseJson } from '../../core/select/json.ts';
import type { DebugEvent, DebugSession } from '../../platform/debugger.ts';

const MOST_EVENTS = 500;
const MOST_HEARD = 2000;
/** A longer text is dropped whole, since a cut could leave part of a secret that masking would miss. */
const LONGEST_TEXT = 50_000;

const told = z.object({
  kind: z.enum(['alert', 'confirm', 'prompt', 'message', 'cookie', 'leaving']),
  text: z.string(),
  url: z.string().optional(),
});

/** What the start scripts say. A page could say it too, so it is only ever believed of that page's own origin. */
export function parseTold(payload: string): z.infer<typeof told> | undefined {
  return told.safeParse(parseJson(payload)).data;
}

interface Context {
  id: number;
  sessionId?: string;
  frameId: string;
  origin: string;
  isDefault: boolean;
}

/** The latest that a page has logged, and the script contexts and addresses of its frames. */
export class PageLog {
  readonly events: PageEvent[] = [];
  readonly urls = new Map<string, string>();
  readonly #heard = new Set<string>();
  #contexts: Context[] = [];

  context({ sessionId }: DebugSession, id: number | undefined): Context | undefined {
    return this.#contexts.find((context) => context.sessionId === sessionId && context.id === id);
  }

  mainWorld(frameId: string): number | undefined {
    return this.#contexts.findLast((context) => context.frameId === frameId && context.isDefault)?.id;
  }

  urlOf(session: DebugSession, contextId: number | undefined): string {
    const context = this.context(session, contextId);
    // Any other world is an extension's.
    const url = context?.isDefault ? this.urls.get(context.frameId) : '';
    return url === undefined || url === '' || url.startsWith('http') ? (url ?? '') : (context?.origin ?? '');
  }

  add(event: Omit<PageEvent, 'url'>, url: string): void {
    const text = event.text.length > LONGEST_TEXT ? `(${event.text.length} characters, not kept)` : event.text;
    if (this.events.push({ kind: event.kind, text, url }) > MOST_EVENTS) this.events.shift();
  }

  /** The browser tells its remarks again when a frame comes back to a process. */
  #isNew(at: number, text: string): boolean {
    const key = `${at} ${text.slice(0, 200)}`;
    for (const old of this.#heard.values().take(this.#heard.size > MOST_HEARD ? 1 : 0)) this.#heard.delete(old);
    return !this.#heard.has(key) && this.#heard.add(key).has(key);
  }

  /** `pageUrl` stands in where the browser does not say which frame it means. */
  hear(session: DebugSession, { method, params }: DebugEvent, pageUrl: string): void {
    const { sessionId } = session;
    const keep = (isKept: (context: Context) => boolean): void => {
      this.#contexts = this.#contexts.filter((context) => context.sessionId !== sessionId || isKept(context));
    };
    switch (method) {
      case 'Runtime.executionContextCreated': {
        const { id, origin, auxData } = params.context;
        this.#contexts.push({ id, origin, sessionId, frameId: auxData?.frameId, isDefault: auxData?.isDefault });
        return;
      }
      case 'Runtime.executionContextDestroyed':
        return keep(({ id }) => id !== params.executionContextId);
      case 'Runtime.executionContextsCleared':
        return keep(() => false);
      case 'Page.frameNavigated':
        return void this.urls.set(params.frame.id, params.frame.url + (params.frame.urlFragment ?? ''));
      case 'Page.navigatedWithinDocument':
        return void this.urls.set(params.frameId, params.url);
      case 'Runtime.consoleAPICalled':
        return this.add(consoleEvent(params), this.urlOf(session, params.executionContextId));
      case 'Runtime.exceptionThrown': {
        const { exceptionDetails } = params;
        return this.add(errorEvent(exceptionDetails), this.urlOf(session, exceptionDetails.executionContextId));
      }
      case 'Log.entryAdded': {
        const event = this.#isNew(params.entry.timestamp, params.entry.text) && logEvent(params.entry);
        if (event && ![NO_SOCKETS, WORKER_EXTRAS].some((own) => event.text.includes(own)))
          this.add(event, params.entry.url || pageUrl);
        return;
      }
      default:
    }
  }
}
