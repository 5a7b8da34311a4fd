import { BY_HAND_SESSION } from '../../core/approval.ts';
import { Denied, errorMessage, NotNow } from '../../core/errors.ts';
import { type Exchange, withoutFragment } from '../../core/exchange.ts';
import { isNobody } from '../../core/identities/names.ts';
import { AssetMemory } from '../../core/page/asset-memory.ts';
import { Serial } from '../../core/waiting.ts';
import { showTab } from '../../platform/page/host-tab.ts';
import type { Action, Visit } from '../../tools/page/needs.ts';
import type { Desk } from '../desk.ts';
import type { Warrant } from '../egress/egress.ts';
import { prepare } from '../egress/prepare.ts';
import type { Arrival, TabOptions } from './fenced-tab.ts';
import { type Interaction, planInteraction } from './interaction.ts';
import { Refs } from './refs.ts';
import { takeSnapshot } from './snapshot.ts';
import type { Tab } from './tab.ts';

const BY_HAND_MS = 10 * 60_000;
const SETTLING = { quietMs: 250, limitMs: 8000 };

function requireAccepted(concerns: readonly string[], { permit }: Warrant): void {
  const unseen = concerns.find((concern) => !permit.accepted.includes(concern));
  if (unseen) throw new Denied(`Not done, because the approval does not cover this: ${unseen}`);
}

/** The tab that navigate_page and interact_with_page drive. It stays open between calls, and sends nothing then. */
export class AgentTab {
  readonly refs = new Refs();
  readonly #desk: Desk;
  readonly #create: (options: TabOptions) => Promise<Tab>;
  readonly #serial = new Serial();
  #tab: Tab | undefined;
  #sent: Exchange[] = [];
  #byHand: Disposable | undefined;

  constructor(desk: Desk, create: (options: TabOptions) => Promise<Tab>) {
    this.#desk = desk;
    this.#create = create;
  }

  get current(): Tab | undefined {
    return this.#tab?.closed.aborted ? undefined : this.#tab;
  }

  /** With an identity, it starts afresh. The approval is bound to the user that the tab would otherwise be. */
  navigate(url: string, identity: string | undefined, warrant: Warrant): Promise<Visit> {
    return this.#serial.run(async () => {
      warrant.signal.throwIfAborted();
      const { request, concerns } = await prepare({ edits: { url: withoutFragment(url) } }, this.#desk.workspace);
      requireAccepted(concerns, warrant);
      const who = identity ?? this.current?.identity;
      if (who !== (warrant.binding ?? undefined))
        throw new Denied('The tab has become another user since. Call it again.');
      const tab = (identity === undefined && this.current) || (await this.#replace(identity));
      return this.#drive(tab, warrant, () => tab.navigate(request.url + new URL(url).hash, SETTLING));
    });
  }

  plan(action: Action): Promise<Interaction> {
    return planInteraction(this.#require(), this.refs, action, this.#desk.workspace);
  }

  interact(action: Action, warrant: Warrant): Promise<Visit> {
    return this.#serial.run(async () => {
      const tab = this.#require();
      const interaction = await this.plan(action);
      if (interaction.print !== warrant.binding) throw new Denied('The element has changed since. Call snapshot_page.');
      requireAccepted(interaction.concerns, warrant);
      warrant.signal.throwIfAborted();
      return this.#drive(tab, warrant, () => interaction.perform().then(() => tab.settle(SETTLING)));
    });
  }

  /** The tester's own clicks in the tab then send, under the same scope, rate and audit. */
  takeOver(): Promise<void> {
    return this.#serial.run(async () => {
      const tab = this.#require();
      this.handBack();
      const held = new DisposableStack();
      const { maxRequests } = this.#desk.workspace.engagement.rules;
      held.use(
        await tab.lend({
          caller: { actor: 'tester', sessionId: BY_HAND_SESSION, callId: crypto.randomUUID() },
          tool: 'interact_with_page',
          permit: { approval: 'by hand', requestsLeft: maxRequests, accepted: [] },
          signal: tab.closed,
        }),
      );
      held.adopt(
        setTimeout(() => this.handBack(), BY_HAND_MS),
        (timer) => clearTimeout(timer),
      );
      this.#byHand = held;
      this.#publish();
      await showTab(tab.stage.tabId);
    });
  }

  handBack(): void {
    this.#byHand?.[Symbol.dispose]();
    this.#byHand = undefined;
    this.#publish();
  }

  #require(): Tab {
    if (!this.current) throw new Error("The agent's tab is not open. Call navigate_page first.");
    return this.current;
  }

  async #replace(identity: string | undefined): Promise<Tab> {
    await this.current?.[Symbol.asyncDispose]();
    const assets = new AssetMemory();
    const tab = await this.#create({
      // The page may go on to sign in, and its requests would then be mislabelled as nobody's.
      identity: identity === undefined || isNobody(identity) ? undefined : identity,
      decide: (request) => {
        const answer = assets.recall(request);
        return answer ? { answer } : 'send';
      },
      onExchange: (exchange, request) => {
        assets.keep(request, exchange.response);
        if (!this.#byHand) this.#sent.push(exchange);
      },
    });
    tab.closed.addEventListener('abort', () => this.handBack());
    return (this.#tab = tab);
  }

  async #drive(tab: Tab, warrant: Warrant, act: () => Promise<Arrival>): Promise<Visit> {
    const { lens } = this.#desk.workspace.secrets;
    this.handBack();
    this.#sent = [];
    const before = tab.log.events.at(-1);
    const lease = await tab.lend(warrant);
    const deadline = performance.now() + SETTLING.limitMs;
    const { failure, settled } = await act()
      .catch(async (error: unknown) => {
        if (!(error instanceof NotNow)) throw error;
        // What the approval did cover may still be under way. The wait ends with the same refusal.
        await tab.settle({ ...SETTLING, limitMs: deadline - performance.now() }).catch(() => {});
        if (this.#sent.length === 0 || tab.closed.aborted) throw error;
        return { failure: `The page wanted to send more. ${error.message}`, settled: true };
      })
      .finally(() => {
        lease[Symbol.dispose]();
        this.#publish();
      });

    const [main, ...others] = tab.url === 'about:blank' ? [] : await tab.frames();
    const events = tab.log.events.slice(before ? tab.log.events.indexOf(before) + 1 : 0);
    return {
      sent: this.#sent.splice(0).map(({ id, request, response, resourceType }) => ({
        id,
        method: request.method,
        url: lens.url(request.url),
        status: response?.status,
        resourceType,
      })),
      failure: failure && lens.text(failure),
      settled,
      events: events.map((event) => ({ ...event, text: lens.text(event.text), url: lens.url(event.url) })),
      // What was sent must be told even when the page cannot be read.
      snapshot: main
        ? await takeSnapshot([main, ...others], lens, this.refs).catch(errorMessage)
        : 'The tab is not on an in-scope page.',
    };
  }

  #publish(): void {
    const tab = this.current;
    const byHand = this.#byHand !== undefined;
    this.#desk.reporting.state.set({
      agentTab: tab ? { id: tab.stage.tabId, url: tab.url, identity: tab.identity, byHand } : null,
    });
  }
}
