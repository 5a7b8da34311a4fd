import type { Caller, Permit } from '../../core/approval.ts';
import type { AuditEntry } from '../../core/audit.ts';
import { Denied, errorMessage, NotNow } from '../../core/errors.ts';
import { type Exchange, headerValue, type HttpRequest, type NewExchange } from '../../core/exchange.ts';
import { maskExchange } from '../../core/masked-exchange.ts';
import { Pacer } from '../../core/pacer.ts';
import { type Order, parseHeaderLine } from '../../core/request/order.ts';
import { MAX_REDIRECTS, RedirectChain, redirectTarget } from '../../core/request/redirects.ts';
import { asSent } from '../../core/request/as-sent.ts';
import { READ_METHODS } from '../../core/request/routine.ts';
import { sendable } from '../../core/request/sendable.ts';
import { closedBecause } from '../../core/time-window.ts';
import { prepareTransmission, type Transmission, type Transmitted } from '../../platform/wire/transmit.ts';
import type { Sent } from '../../tools/handler.ts';
import type { Workspace } from '../workspace.ts';
import { prepare, requireScope } from './prepare.ts';
import type { ReadOriginal } from './read-ahead.ts';

/** One call's right to send. */
export interface Warrant {
  caller: Caller;
  tool: string;
  permit: Permit;
  /** The plan's own, as it was approved. */
  binding?: unknown;
  /** Aborts what is waiting and what is in flight. */
  signal: AbortSignal;
  /** Aborts only what is still waiting. */
  pause?: AbortSignal;
  inBulk?: boolean;
  onSent?(): void;
  onProgress?: (done: number, total: number) => void;
  readOriginal?: ReadOriginal;
  /** What of an exchange its identity may take in. All of it by default. */
  absorbable?: (exchange: NewExchange) => NewExchange;
  /** What its requests are recorded as, if not as `fetch`. */
  resourceType?: string;
}

const FAST_RATE = 100;

/** `isGenerated` is for a request whose values a job or a page filled in. */
type About = Partial<Pick<NewExchange, 'parentId' | 'identity' | 'remarks' | 'resourceType'>> & {
  isGenerated: boolean;
};

type Flight = Transmitted & Pick<NewExchange, 'startedAt' | 'durationMs'>;

/** The single way out to a target: scope, permit, audit, rate, send, record. Every redirect hop passes it afresh. */
export class Egress {
  readonly #workspace: Workspace;
  readonly #pacer: Pacer;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#pacer = new Pacer(() => workspace.engagement.rules);
  }

  async send(order: Order, followRedirects: boolean, warrant: Warrant): Promise<Sent> {
    if (order.originalId !== undefined && warrant.permit.onlyOriginals?.has(order.originalId) === false) {
      throw new NotNow('It has reached the end of the requests that were approved.');
    }
    const { request: first, concerns, identity, remarks } = await prepare(order, this.#workspace, warrant.readOriginal);
    const unseen = concerns.find((concern) => !warrant.permit.accepted.includes(concern));
    if (unseen) throw new Denied(`Not sent, because the approval does not cover this: ${unseen}`);

    const { lens } = this.#workspace.secrets;
    const isGenerated = order.edits.insertions !== undefined;
    let request = first;
    let exchange = await this.#sendOne(
      request,
      { parentId: order.originalId, identity, remarks, isGenerated },
      warrant,
    );
    const hops: Sent['hops'] = [maskExchange(exchange, lens)];
    if (!followRedirects) return { hops };

    const chain = new RedirectChain(first);
    for (;;) {
      const target = redirectTarget(request.url, exchange.response);
      if (!target || !exchange.response) return { hops };
      if (hops.length > MAX_REDIRECTS) return { hops, stoppedBecause: `${MAX_REDIRECTS} have been followed already.` };
      try {
        requireScope(this.#workspace.scope, target.href);
        request = sendable(chain.next(request, exchange.response, target), exchange.response.protocol);
        exchange = await this.#sendOne(request, { parentId: exchange.id, identity, isGenerated }, warrant);
      } catch (error) {
        return { hops, stoppedBecause: errorMessage(error) };
      }
      hops.push(maskExchange(exchange, lens));
    }
  }

  /** One request of a fenced page, as the page wrote it. The exchange has real values. */
  async sendForPage(
    request: HttpRequest,
    about: Pick<NewExchange, 'identity' | 'resourceType'>,
    warrant: Warrant,
  ): Promise<Exchange> {
    return this.#sendOne(sendable(request, ''), { ...about, isGenerated: warrant.inBulk === true }, warrant);
  }

  async #sendOne(asked: HttpRequest, { isGenerated, ...about }: About, warrant: Warrant): Promise<Exchange> {
    const { audit, history, secrets } = this.#workspace;
    const { caller, tool, permit } = warrant;
    this.#checkRules(asked.url, tool);
    if (permit.onlyHost !== undefined && permit.onlyHost !== new URL(asked.url).host) {
      throw new Denied(`The grant covers only ${permit.onlyHost}.`);
    }
    if (permit.requestsLeft <= 0) throw new NotNow('It has sent all the requests that were approved.');

    const request = this.#identified(asked);
    const detail = `${request.method} ${secrets.lens.url(request.url)}`;
    let entry: AuditEntry | undefined;
    let flight: Flight;
    permit.requestsLeft--;
    try {
      using transmission = prepareTransmission(request, this.#sharesConnections(request, warrant));
      entry = await audit.add({
        kind: 'request',
        ...caller,
        tool,
        detail,
        approval: permit.approval,
        outcome: 'running',
      });
      flight = await this.#fly(request.url, transmission, warrant);
    } catch (error) {
      permit.requestsLeft++;
      if (entry) await audit.update(entry, { outcome: 'cancelled', result: `Not sent: ${errorMessage(error)}` });
      throw error;
    }

    const { sentHeaders, ...rest } = flight;
    const { startedAt: at, response, error } = rest;
    const sent = asSent(request, sentHeaders, response);
    const exchange: NewExchange = {
      ...about,
      ...rest,
      request: sent.request,
      remarks: [...(about.remarks ?? []), ...sent.remarks],
      source: caller.actor === 'tester' ? 'tester' : 'agent',
      resourceType: about.resourceType ?? warrant.resourceType ?? 'fetch',
    };
    const id = await history.add(exchange, isGenerated).catch((cause: unknown) => {
      throw new Error(`The request was sent, but its record could not be stored: ${errorMessage(cause)}`, { cause });
    });
    const end = {
      at,
      outcome: response ? 'done' : 'failed',
      result: error ?? String(response?.status),
      exchangeId: id,
    } as const;
    if (about.identity)
      await this.#workspace.identities.absorb(about.identity, warrant.absorbable?.(exchange) ?? exchange);
    // The request has left, so a failure to log its end must not look like one to send it. It reads as unknown.
    const logged = audit.update(entry, end).catch(() => {});
    // A job's step is stored next, and shares this transaction.
    if (!warrant.inBulk) await logged;
    return { ...exchange, id };
  }

  /** Rejects only before the request has left. */
  async #fly(url: string, transmission: Transmission, warrant: Warrant): Promise<Flight> {
    const { signal, pause } = warrant;
    const waiting = pause ? AbortSignal.any([signal, pause]) : signal;
    const { hostname } = new URL(url);
    await transmission.ready;
    using _ = await this.#pacer.enter(hostname, waiting);
    await this.#pacer.turn(hostname, waiting);
    // The scope or the hours may have changed during the wait.
    waiting.throwIfAborted();
    this.#checkRules(url, warrant.tool);

    warrant.onSent?.();
    const startedAt = Date.now();
    const transmitted = await transmission.send(signal);
    if (transmitted.response) this.#pacer.observe(hostname, transmitted.response);
    return { ...transmitted, startedAt, durationMs: Date.now() - startedAt };
  }

  /** A new connection for each request is what keeps the browser from repeating one. Only a fast job's reads do without. */
  #sharesConnections({ method }: HttpRequest, { inBulk }: Warrant): boolean {
    return (
      inBulk === true && READ_METHODS.has(method) && this.#workspace.engagement.rules.requestsPerSecond > FAST_RATE
    );
  }

  #checkRules(url: string, tool: string): void {
    const { scope, engagement } = this.#workspace;
    if (engagement.tools[tool]?.enabled === false) throw new NotNow(`The tester has disabled ${tool}.`);
    if (!scope.includes(url)) requireScope(scope, url);
    const closed = closedBecause(engagement.rules, new Date());
    if (closed) throw new NotNow(`Nothing was sent, because ${closed}.`);
  }

  #identified(request: HttpRequest): HttpRequest {
    const line = this.#workspace.engagement.rules.identifyingHeader;
    if (line === undefined) return request;
    const [name, value] = parseHeaderLine(line);
    if (headerValue(request.headers, name) === value) return request;
    return {
      ...request,
      headers: [...request.headers.filter(([key]) => key.toLowerCase() !== name.toLowerCase()), [name, value]],
    };
  }
}
