import type { Body, StreamMessage } from '../../core/exchange.ts';
import { batched, sleep } from '../../core/waiting.ts';
import type { DebugSession } from '../../platform/debugger.ts';
import type { History } from '../history.ts';
import { checkedUpload, requestBody, responseBody } from './bodies.ts';
import { type Extras, type Hop, requestHeaders, toExchange } from './hop.ts';

const MOMENT_MS = 50;

let moment: Promise<undefined> | undefined;

/** A page's requests come in bursts. Those of one moment share a transaction, which leaves the page more of the machine. */
function nextMoment(): Promise<undefined> {
  return (moment ??= sleep(MOMENT_MS).then(() => (moment = undefined)));
}

interface Entry {
  hop: Hop;
  /** Missing for a hop that is out of scope: it is followed only to keep later hops in step. */
  history?: History;
  upload?: Promise<Body>;
  id?: Promise<number>;
  /** Something was learnt since it was last stored. */
  changed: boolean;
}

/**
 * The hops of one request id. `ExtraInfo` events come before or after the events that they belong to and do not
 * name their hop, so the nth of each kind is matched with the nth hop that reached the network.
 */
export class Flow {
  readonly requestId: string;
  /** Where its body can be asked for. A frame's document starts in one session and ends in another. */
  session: DebugSession;
  readonly requestExtras: NonNullable<Extras['request']>[] = [];
  readonly responseExtras: NonNullable<Extras['response']>[] = [];
  readonly #entries: Entry[] = [];
  #addMessage: ((message: StreamMessage) => Promise<void>) | undefined;

  constructor(requestId: string, session: DebugSession) {
    this.requestId = requestId;
    this.session = session;
  }

  get current(): Hop | undefined {
    return this.#entries.at(-1)?.hop;
  }

  get isRecorded(): boolean {
    return this.#entries.at(-1)?.history !== undefined;
  }

  get isFinished(): boolean {
    return this.current?.endedAt !== undefined && this.#entries.every(({ changed, history }) => !changed || !history);
  }

  begin(hop: Hop, history: History | undefined): void {
    // Asked for now, because the browser forgets an upload when its redirect or its page moves on.
    this.#entries.push({
      hop,
      history,
      upload: history && requestBody(hop, this.session, this.requestId),
      changed: true,
    });
  }

  learn(facts: Partial<Hop>): void {
    const entry = this.#entries.at(-1);
    if (!entry) return;
    Object.assign(entry.hop, facts);
    entry.changed = true;
  }

  /** Stores the hops that are complete; or, with `asTheyAre`, all. One stored early is replaced when it changes. */
  store(asTheyAre: boolean): Promise<number>[] {
    const writes: Promise<number>[] = [];
    let wired = 0;
    for (const [index, entry] of this.#entries.entries()) {
      const { hop, history } = entry;
      const extras: Extras =
        hop.wired === false ? {} : { request: this.requestExtras[wired], response: this.responseExtras[wired++] };
      if (!history || !entry.changed) continue;
      const complete = hop.endedAt !== undefined && (hop.wired === false || (extras.request && extras.response));
      if (!complete && !asTheyAre) break;
      entry.changed = false;
      entry.id = this.#write(entry, history, extras, this.#entries[index - 1]);
      writes.push(entry.id);
    }
    return writes;
  }

  /** The first message stores the exchange that it belongs to. */
  async addMessage(message: StreamMessage): Promise<void> {
    const entry = this.#entries.at(-1);
    const history = entry?.history;
    if (!history) return;
    if (!entry.id) for (const write of this.store(true)) write.catch(() => {});
    this.#addMessage ??= batched(async (messages) => {
      const id = await entry.id;
      if (id !== undefined) await history.addStreamMessages(id, entry.hop.sent.request.url, messages);
    });
    await this.#addMessage(message);
  }

  async #write(
    { hop: live, upload, id: earlier }: Entry,
    history: History,
    extras: Extras,
    previous: Entry | undefined,
  ): Promise<number> {
    const hop = { ...live };
    const [response, request, id, parentId] = await Promise.all([
      responseBody(hop, extras, this.session, this.requestId),
      upload ?? requestBody(hop, this.session, this.requestId),
      earlier?.catch(() => undefined),
      previous?.id?.catch(() => undefined),
    ]);
    const bodies = { request: checkedUpload(request, requestHeaders(hop, extras)), response };
    const exchange = { ...toExchange(hop, extras, bodies), parentId };
    await nextMoment();
    if (id === undefined) return history.add(exchange);
    await history.replace(id, exchange);
    return id;
  }
}
