import type { Annotation, Bytes, ExchangeSummary, StreamMessage } from './exchange.ts';
import type { Page, Range } from './worker-api.ts';

/** Pushed to views with the rest of the worker's state. Each goes up when its list should be read again. */
export interface WorkbenchState {
  /** A tab was opened, closed or sent, here or by the agent. Saving a tab's text does not raise it. */
  editorRevision: number;
  /** Endpoints were declared. The site map also changes with `trafficRevision`. */
  siteMapRevision: number;
}

export const INITIAL_WORKBENCH_STATE: WorkbenchState = { editorRevision: 0, siteMapRevision: 0 };

export type SortColumn =
  | 'id'
  | 'startedAt'
  | 'method'
  | 'host'
  | 'path'
  | 'url'
  | 'status'
  | 'mediaType'
  | 'size'
  | 'durationMs'
  | 'source'
  | 'identity'
  | 'comment';

/** What a traffic table lists. Rows that tie keep the order of their ids, in the same direction. */
export interface Listing {
  query: string;
  /** By default `id`, descending. */
  sort?: { column: SortColumn; descending: boolean };
  /** The `key` of a site map node. Only the exchanges at or below it are listed. */
  node?: string;
}

/** A line of the site map's tree: an origin holds folders and routes, and a folder holds more of both. */
export interface SiteNode {
  /** Opaque, and the same from one read to the next. */
  key: string;
  kind: 'origin' | 'folder' | 'route';
  /** `https://shop.test`, `orders`, `{id}`; for a route, its last segment and its operation: `graphql query Cart`. */
  label: string;
  /** Exchanges at or below it. 0 for what was declared and never visited. */
  exchanges: number;
  /** Routes at or below it, and how many of them the tester or the agent has sent a request to. */
  routes: number;
  tested: number;
  route?: {
    method: string;
    /** The whole template, such as `https://shop.test/orders/{id}`. */
    url: string;
    statuses: readonly number[];
    /** What an API definition, or whoever added it, says of it. */
    summary?: string;
    /** The newest exchange. */
    sampleId?: number;
  };
}

/**
 * How a body's bytes are shown in a text box, which would otherwise lose carriage returns and bytes that are not UTF-8.
 * `text`: a line break is LF. `crlf`: a line break is CR LF. `escaped`: `\xFF`, `\r` and `\\` stand for bytes.
 */
export type BodyNotation = 'text' | 'crlf' | 'escaped';

/** A request while it is being written, so none of it need be valid. It holds real values, and may hold handles. */
export interface TabRequest {
  method: string;
  url: string;
  /** One `Name: value` a line. */
  headers: string;
  /** Show it with `showBody`, and replace it with `typedBody` only when the tester edits it. */
  body: Bytes;
  notation: BodyNotation;
}

/** One press of Send. A request that left has an exchange, even if it then failed; one that did not has a refusal. */
type TabSend = { at: number } & ({ exchangeId: number } | { refusal: string });

export interface TabSummary {
  id: number;
  /** Empty until someone names it. */
  name: string;
  method: string;
  url: string;
  author: 'tester' | 'agent';
}

export interface EditorTab extends Pick<TabSummary, 'id' | 'name' | 'author'> {
  request: TabRequest;
  /** The exchange that it was opened from. */
  originId?: number;
  /** To show above the request: why the agent drafted it, where it would carry a secret, that the body was cut. */
  notes: readonly string[];
  /** Oldest first, without refusals. `getExchange` gives what was really sent, and the answer. */
  history: readonly { at: number; exchangeId: number }[];
}

/** The part of the worker's API behind the workbench. All of it gives real values, in or out of scope. */
export interface WorkbenchApi {
  listTraffic(listing: Listing, range: Range): Promise<Page<ExchangeSummary>>;
  /** The ids of a stretch of rows, for a selection. `limit` may be `Infinity`. */
  listTrafficIds(listing: Listing, range: Range): Promise<number[]>;
  /** The row at which an exchange stands, or -1. */
  findTrafficRow(listing: Listing, id: number): Promise<number>;
  /** Oldest first. */
  streamMessages(id: number, range: Range): Promise<Page<StreamMessage>>;
  /** Sets the fields that are given on each exchange. An empty text or list clears its field. */
  annotate(ids: readonly number[], changes: Annotation): Promise<void>;

  /** The children of a node, or the origins for `undefined`, in order. A query leaves only the routes with a match. */
  siteMapLevel(parent: string | undefined, query: string, range: Range): Promise<Page<SiteNode>>;

  /** In the order in which they were opened. */
  listTabs(): Promise<TabSummary[]>;
  getTab(id: number): Promise<EditorTab>;
  /** Opens a tab on a recorded request, or on one that is blank or was pasted. */
  openTab(from: { exchangeId: number } | { request: TabRequest }): Promise<EditorTab>;
  saveTab(id: number, changes: { name?: string; request?: TabRequest }): Promise<void>;
  closeTab(id: number): Promise<void>;
  /** Saves the request and sends it by hand: no card, but scope, rate and audit as always. Waits for the answer. */
  sendTab(id: number, request: TabRequest): Promise<TabSend>;
}
