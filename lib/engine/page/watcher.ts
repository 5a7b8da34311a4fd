import type { Protocol } from 'devtools-protocol';
import type { DebugEvent, DebugSession } from '../../platform/debugger.ts';
import type { Problems } from '../problems.ts';
import type { Credentials } from './credentials.ts';
import type { TabOptions } from './fenced-tab.ts';
import type { Gateway } from './gateway.ts';
import { type PageLog, parseTold } from './page-log.ts';
import type { Stage } from './stage.ts';

interface Parts {
  stage: Stage;
  gateway: Gateway;
  credentials: Credentials;
  log: PageLog;
  problems: Problems;
  options: TabOptions;
  /** The tab itself has been reloaded. */
  onLost(): void;
}

/** Follows what the debugger says of a fenced tab, and tells the part that it concerns. */
export class Watcher {
  readonly #parts: Parts;
  #asked = Promise.withResolvers<void>();
  #committed = Promise.withResolvers<void>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get url(): string {
    const { log, stage } = this.#parts;
    const url = log.urls.get(stage.mainId ?? '') ?? '';
    return /^https?:/.test(url) && !stage.isBlank(url) ? url : 'about:blank';
  }

  /** Resolves when the page next asks for a document of the target's. */
  nextRequest(): Promise<void> {
    return (this.#asked = Promise.withResolvers()).promise;
  }

  nextDocument(): Promise<void> {
    return (this.#committed = Promise.withResolvers()).promise;
  }

  onEvent(session: DebugSession, event: DebugEvent): void {
    const { method, params } = event;
    const { stage, gateway, log, problems, options } = this.#parts;
    log.hear(session, event, this.url);
    switch (method) {
      case 'Fetch.requestPaused':
        if (params.frameId === stage.mainId && params.resourceType === 'Document' && !stage.isBlank(params.request.url))
          this.#asked.resolve();
        return problems.watch('answer its own tab', gateway.onPaused(session, params));
      case 'Target.attachedToTarget':
        // It fails for a part that has gone. One that has not stays held.
        return void stage.adopt(params).catch(() => {});
      case 'Target.detachedFromTarget':
        return stage.forget(params.sessionId);
      case 'Network.requestWillBeSent': {
        const { request, type = 'Other', frameId, redirectResponse } = params;
        gateway.activity.touch();
        // The browser may refuse a navigation before it is a request, so those are heard of below.
        if (type === 'Document' && !redirectResponse) return;
        return gateway.onAnnounced(request.url, type.toLowerCase(), type === 'Document' && frameId === stage.mainId);
      }
      case 'Page.frameRequestedNavigation':
        if (params.disposition !== 'currentTab') return;
        return gateway.onAnnounced(params.url, 'document', params.frameId === stage.mainId);
      case 'Network.loadingFailed':
        return gateway.onGivenUp(params.requestId);
      case 'Log.entryAdded':
        return gateway.onRemark(params.entry);
      case 'Page.frameStartedLoading':
      case 'Page.frameStoppedLoading':
        if (params.frameId !== stage.mainId) return;
        gateway.activity.loading = method === 'Page.frameStartedLoading';
        return gateway.activity.touch();
      case 'Page.frameNavigated':
        if (params.frame.parentId === undefined) return this.#parts.onLost();
        if (params.frame.id !== stage.mainId) return;
        gateway.onNewDocument();
        this.#committed.resolve();
        return this.#onMoved();
      case 'Page.navigatedWithinDocument':
        return params.frameId === stage.mainId ? this.#onMoved() : undefined;
      case 'Page.windowOpen':
        log.add({ kind: 'popup', text: `${params.url} was not opened` }, this.url);
        return options.onPopup?.(params.url);
      case 'Runtime.bindingCalled':
        return this.#onTold(session, params);
      default:
    }
  }

  #onMoved(): void {
    const { stage, gateway, options } = this.#parts;
    if (this.url !== 'about:blank') gateway.from = this.url;
    void stage.caption(`Sidescope's tab${options.identity ? `, as ${options.identity}` : ''}`, this.url);
  }

  #onTold(session: DebugSession, { name, payload, executionContextId }: Protocol.Runtime.BindingCalledEvent): void {
    const { stage, gateway, credentials, log, options } = this.#parts;
    const { frameId: id = '', origin } = log.context(session, executionContextId) ?? {};
    const isMain = id === stage.mainId;
    if (name !== stage.key) return options.onSignal?.(payload, { id, url: log.urls.get(id) ?? '', isMain });
    const { kind, text = '', url = '' } = parseTold(payload) ?? {};
    if (kind === 'cookie' && URL.parse(url)?.origin === origin) credentials.jar.set(text, url, 'script');
    if (kind === 'leaving' && isMain) void gateway.onLeaving(text);
    if (kind === 'cookie' || kind === 'leaving' || kind === undefined) return;
    const where = log.urlOf(session, executionContextId);
    if (kind === 'message') return log.add({ kind, text }, where);
    log.add({ kind: 'dialog', text: `${kind} dismissed: ${text}` }, where);
    options.onDialog?.(kind, text);
  }
}
