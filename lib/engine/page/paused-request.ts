import type { Protocol } from 'devtools-protocol';
import { type Header, type HttpRequest, type HttpResponse, joinBytes } from '../../core/exchange.ts';
import { NOWHERE } from '../../core/page/backstop-rules.ts';
import { within } from '../../core/waiting.ts';
import { type DebugSession, sendCommand } from '../../platform/debugger.ts';

/** A request whose frame has gone is never heard of again. */
const LOST_MS = 3000;

type Paused = Protocol.Fetch.RequestPausedEvent;

export function isAtResponse({ responseErrorReason, responseStatusCode }: Paused): boolean {
  return responseErrorReason !== undefined || responseStatusCode !== undefined;
}

/** A request that the debugger holds. Each command fails only for one that the page has given up. */
export class PausedRequest {
  readonly #session: DebugSession;
  readonly #defused = Promise.withResolvers<void>();
  readonly event: Paused;

  constructor(session: DebugSession, event: Paused) {
    this.#session = session;
    this.event = event;
  }

  /** The browser offers the tester's own cookies with it, which are left out. */
  read(): HttpRequest {
    const { method, url, headers, hasPostData, postDataEntries = [] } = this.event.request;
    const bytes = joinBytes(postDataEntries.map((entry) => Uint8Array.fromBase64(entry.bytes ?? '')));
    const isWhole = !hasPostData || (postDataEntries.length > 0 && postDataEntries.every((entry) => 'bytes' in entry));
    return {
      method,
      url,
      headers: Object.entries(headers).filter(([name]) => name.toLowerCase() !== 'cookie'),
      body: { bytes, ...(!isWhole && { incomplete: 'the browser does not hand over a file or a stream' }) },
    };
  }

  /**
   * The browser sends a held request as soon as the debugger lets go, as when its frame is removed. So each is first
   * aimed at nowhere, and waits for its answer as a failure.
   */
  async defuse(): Promise<void> {
    const { requestId } = this.event;
    sendCommand(this.#session, 'Fetch.continueRequest', { requestId, url: NOWHERE, interceptResponse: true }).catch(
      () => this.onDefused(),
    );
    await within(LOST_MS, this.#defused.promise);
  }

  onDefused(): void {
    this.#defused.resolve();
  }

  async answer({ status, statusText, body }: HttpResponse, headers: readonly Header[]): Promise<void> {
    await sendCommand(this.#session, 'Fetch.fulfillRequest', {
      requestId: this.event.requestId,
      responseCode: status,
      responsePhrase: statusText || 'OK',
      responseHeaders: headers.map(([name, value]) => ({ name, value })),
      body: body.bytes.toBase64(),
    }).catch(() => this.refuse());
  }

  /** An aborted navigation leaves the page as it is. */
  async refuse(): Promise<void> {
    const { requestId, resourceType } = this.event;
    const errorReason = resourceType === 'Document' ? 'Aborted' : 'BlockedByClient';
    await sendCommand(this.#session, 'Fetch.failRequest', { requestId, errorReason }).catch(() => {});
  }
}
