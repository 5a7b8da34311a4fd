import type { Caller, Permit } from '../../core/approval.ts';
import { Denied, errorMessage, NotNow } from '../../core/errors.ts';
import { type Exchange, headerValue, type HttpRequest, type NewExchange } from '../../core/exchange.ts';
import { maskExchange } from '../../core/masked-exchange.ts';
import { Pacer } from '../../core/pacer.ts';
import { type Order, parseHeaderLine } from '../../core/request/order.ts';
import { MAX_REDIRECTS, RedirectChain, redirectTarget } from '../../core/request/redirects.ts';
import { asSent } from '../../core/request/as-sent.ts';
import { sendable } from '../../core/request/sendable.ts';
import { closedBecause } from '../../core/time-window.ts';
import { prepareTransmission } from '../../platform/wire/transmit.ts';
import type { Sent } from '../../tools/handler.ts';
import type { Workspace } from '../workspace.ts';
import { prepare, requireScope } from './prepare.ts';

/** One call's right to send. */
export interface Warrant {
  caller: Caller;
  tool: string;
  permit: Permit;
  /** Aborts what is waiting and what is in flight. */
  signal: AbortSignal;
  /** Aborts only what is still waiting. */
  pause?: AbortSignal;
  onSent?(): void;
}

/** The single way out to a target: scope, permit, audit, rate, send, record. Every redirect hop passes it afresh. */
export class Egress {
  readonly #workspace: Workspace;
  readonly #pacer: Pacer;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#pacer = new Pacer(() => workspace.engagement.rules);
  }

  async send(order: Order, followRedirects: boolean, warrant: Warrant): Promise<Sent> {
    const { request: first, concerns } = await prepare(order, this.#workspace);
    const unseen = concerns.find((concern) => !warrant.permit.accepted.includes(concern));
    if (unseen) throw new Denied(`Not sent, because the approval does not cover this: ${unseen}`);

    const { lens } = this.#workspace.secrets;
    let request = first;
    let exchange = await this.#sendOne(request, order.originalId, warrant);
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
        exchange = await this.#sendOne(request, exchange.id, warrant);
      } catch (error) {
        return { hops, stoppedBecause: errorMessage(error) };
      }
      hops.push(maskExchange(exchange, lens));
    }
  }

  async #sendOne(request: HttpRequest, parentId: number | undefined, warrant: Warrant): Promise<Exchange> {
    const { permit, signal, pause } = warrant;
    const { host, hostname } = new URL(request.url);
    this.#checkRules(request.url);
    if ((permit.onlyHost ?? host) !== host) throw new Denied(`The grant covers only ${permit.onlyHost}.`);
    if (permit.requestsLeft <= 0) throw new NotNow('It has sent all the requests that were approved.');

    const waiting = pause ? AbortSignal.any([signal, pause]) : signal;
    const departure = { left: false };
    permit.requestsLeft--;
    try {
      using _ = await this.#pacer.enter(hostname, waiting);
      return await this.#transmit(this.#identified(request), parentId, warrant, async () => {
        await this.#pacer.turn(hostname, waiting);
        // The scope or the hours may have changed during the wait.
        waiting.throwIfAborted();
        this.#checkRules(request.url);
        departure.left = true;
        warrant.onSent?.();
      });
    } finally {
      if (!departure.left) permit.requestsLeft++;
    }
  }

  async #transmit(
    request: HttpRequest,
    parentId: number | undefined,
    { caller, tool, permit, signal }: Warrant,
    depart: () => Promise<void>,
  ): Promise<Exchange> {
    const { audit, history, secrets } = this.#workspace;
    using transmission = prepareTransmission(request);
    const detail = `${request.method} ${secrets.lens.url(request.url)}`;
    const [entry] = await Promise.all([
      audit.add({ kind: 'request', ...caller, tool, detail, approval: permit.approval, outcome: 'running' }),
      // Its failure is taken up below, once there is an entry to close.
      transmission.ready.catch(() => {}),
    ]);
    try {
      await transmission.ready;
      await depart();
    } catch (error) {
      await audit.update(entry, { outcome: 'cancelled', result: `Not sent: ${errorMessage(error)}` });
      throw error;
    }

    const startedAt = Date.now();
    const { sentHeaders, response, error } = await transmission.send(signal);
    if (response) this.#pacer.observe(new URL(request.url).hostname, response);
    const exchange: NewExchange = {
      ...asSent(request, sentHeaders, response?.protocol ?? ''),
      startedAt,
      durationMs: Date.now() - startedAt,
      source: caller.actor === 'tester' ? 'tester' : 'agent',
      resourceType: 'fetch',
      response,
      error,
      parentId,
    };
    const id = await history.add(exchange);
    const outcome = response ? 'done' : 'failed';
    // The request has left, so a failure to log its end must not look like one to send it. It reads as unknown.
    await audit
      .update(entry, { at: startedAt, outcome, result: error ?? String(response?.status), exchangeId: id })
      .catch(() => {});
    return { ...exchange, id };
  }

  #checkRules(url: string): void {
    const { scope, engagement } = this.#workspace;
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
