import type { Args, catalog, ToolName } from '../catalog/index.ts';
import type { Origin } from '../core/api-definition/endpoints.ts';
import type { Engagement, ScopeRule } from '../core/engagement.ts';
import type { Annotation, ExchangeSummary } from '../core/exchange.ts';
import type { MaskedExchange, MaskedStreamMessage } from '../core/masked-exchange.ts';
import type { Query } from '../core/query/query.ts';
import type { Order } from '../core/request/order.ts';
import type { Scope } from '../core/scope/scope.ts';
import type { Endpoint, Route } from '../core/site-map/route.ts';
import type { TaskInfo, TaskResult } from '../core/task.ts';
import type { JwtParts } from '../core/tokens/jwt.ts';
import type { TokenPool } from '../core/tokens/survey.ts';
import type { Page, Range } from '../core/worker-api.ts';
import type { PageCapabilities, PagePlanning } from './page/index.ts';
import type { CrawlCapabilities, CrawlPlanning } from './crawl/index.ts';
import type { ScanCapabilities, ScanPlanning } from './scan/index.ts';
import type { FuzzCapabilities, FuzzPlanning } from './fuzz/index.ts';
import type { CallbackCapabilities, CallbackPlanning } from './callbacks/index.ts';
import type { ScriptCapabilities, ScriptPlanning } from './scripts/index.ts';
import type { FindingsCapabilities } from './findings-capabilities.ts';
import type { IdentityCapabilities, IdentityPlanning } from './identities/index.ts';

/** Only what is in scope now, and only masked. */
export interface Traffic {
  /** Ids, newest first. */
  search(query: Query): Promise<Uint32Array>;
  summary(id: number): ExchangeSummary;
  require(id: number): Promise<MaskedExchange>;
  /** In the order given. Leaves out those that have been removed. */
  requireAll(ids: readonly number[]): AsyncIterable<MaskedExchange>;
  /** The number of matches for each value of a trait. */
  count(query: Query, trait: 'method' | 'status' | 'mediaType' | 'source' | 'identity'): Promise<Map<string, number>>;
  /** Oldest first. */
  streamMessages(id: number, range: Range): Promise<Page<MaskedStreamMessage>>;
}

export interface Sent {
  /** The request, then each redirect that was followed. */
  hops: [MaskedExchange, ...MaskedExchange[]];
  /** Why a redirect was not followed. */
  stoppedBecause?: string;
}

export interface Egress {
  /** Rejects only when nothing left the browser. A transport failure is recorded on the exchange. */
  send(order: Order, options?: { followRedirects?: boolean }): Promise<Sent>;
}

export interface Tasks {
  list(): readonly TaskInfo[];
  /** Waits up to `waitMs` for a running task to stop. */
  get(id: string, waitMs: number): Promise<TaskInfo>;
  results(id: string, range: Range): Promise<Page<TaskResult>>;
  pause(id: string): Promise<TaskInfo>;
  cancel(id: string): Promise<TaskInfo>;
  resume(id: string): Promise<TaskInfo>;
}

/** A background handler is run again from its start on every resume, so it does its work in steps. */
export interface Job {
  /** The exchanges that the approval covers. */
  readonly exchangeIds: readonly number[];
  /**
   * Runs one step for each item, several at a time. A step that has ever started is never run again, unless it throws
   * `NotNow` or `Cancelled`. Steps are numbered across calls, so a handler must make the same calls from the same results.
   */
  each<Item>(
    items: readonly Item[],
    step: (item: Item) => Promise<Omit<TaskResult, 'index'>>,
    options?: { atOnce?: number },
  ): Promise<TaskResult[]>;
  /** Says how many steps are still to come, for a job that learns of them as it goes. */
  expect(more: number): void;
  /** Says how to put the steps that have ended into words, for a task that is still running or has stopped early. */
  digestWith(digest: (results: readonly TaskResult[]) => string): void;
}

export interface Capabilities
  extends
    FindingsCapabilities,
    IdentityCapabilities,
    PageCapabilities,
    CrawlCapabilities,
    ScanCapabilities,
    FuzzCapabilities,
    CallbackCapabilities,
    ScriptCapabilities {
  scope: Scope & { seenHosts: readonly { rule: string; count: number }[] };
  scopeEditor: { add(rule: ScopeRule): Promise<void>; remove(rule: ScopeRule): Promise<void> };
  engagement: Pick<Engagement, 'mode' | 'recording' | 'rules'>;
  traffic: Traffic;
  /** A comment is added to the one that is there, so the tester's words are never lost. */
  annotations: { add(id: number, added: Annotation, removeTags: readonly string[]): Promise<void> };
  /** Built from the masked view. The texts of `declared` endpoints still need masking. */
  siteMap: { routes(query?: Query): Promise<Route[]> };
  siteMapEditor: {
    add(endpoints: readonly Endpoint[]): Promise<number>;
    importDefinition(text: string, from: Origin): Promise<{ added: number; notes: string[]; endpoints: Endpoint[] }>;
  };
  editor: { draft(order: Order, note: string | undefined): Promise<void> };
  tokens: {
    /** Takes a token or a handle, and gives masked parts. */
    jwt(token: string): Promise<JwtParts | undefined>;
    /** Reads the newest of the query's matches. */
    survey(name: string, query: Query): Promise<{ pools: TokenPool[]; read: number; matches: number }>;
  };
  secrets: { mask: (text: string) => string };
  egress: Egress;
  tasks: Tasks;
  job: Job;
}

/** `image` is a JPEG in Base64. */
export type Answer = string | { text: string; image: string };

type Needs<N extends ToolName> = (typeof catalog)[N]['needs'][number];

export type Handler<N extends ToolName> = (
  args: Args<N>,
  capabilities: Pick<Capabilities, Needs<N>>,
) => Answer | Promise<Answer>;

/** What a call would do, worked out before anyone is asked. The approval covers this and no more. */
export interface Plan {
  summary: string;
  /** The requests that are known beforehand, a job's step by step. All are checked, and a few go on the card. */
  orders?: readonly Order[];
  /** The most requests that it may send. */
  requests?: number;
  /** The most that the whole job will have sent by then, where that is more. */
  requestsInAll?: number;
  /** Why it must ask in every mode, beyond what `orders` raise. */
  concerns?: readonly string[];
  /** Hosts beyond those of `orders`. */
  hosts?: readonly string[];
  exchangeIds?: readonly number[];
  /** Code that would run, which the card shows whole. */
  script?: string;
  /** Anything else that a job must keep to, as JSON. */
  binding?: unknown;
}

/** A planner can read, but holds nothing that sends or changes. */
export interface Planning
  extends
    Pick<Capabilities, 'engagement' | 'scope' | 'traffic'>,
    IdentityPlanning,
    PagePlanning,
    CrawlPlanning,
    ScanPlanning,
    FuzzPlanning,
    CallbackPlanning,
    ScriptPlanning {
  tasks: { resumption(id: string): Promise<Plan> };
}

export type Planner<N extends ToolName> = (args: Args<N>, capabilities: Planning) => Plan | Promise<Plan>;
