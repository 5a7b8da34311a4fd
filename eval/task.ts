import type { Exchange } from '../lib/core/exchange.ts';
import type { Finding, Note } from '../lib/core/findings/finding.ts';
import type { Mode } from '../lib/protocol/launch.ts';
import type { Outcome } from '../lib/protocol/mcp.ts';
import type { accounts } from '../server/demo/records.ts';

export type User = keyof typeof accounts;

/** Where the two sites of one task are. Only the shop is in scope. */
export interface Sites {
  shop: string;
  elsewhere: string;
}

export interface Call {
  name: string;
  args: string;
  result: string;
  outcome?: Outcome;
}

/** A request as the shop received it. `user` is the one whose session cookie it carried. */
export interface Received {
  method: string;
  url: string;
  headers: Record<string, string>;
  user: User | undefined;
}

/** What really happened between the question and the end of the run. */
export interface Attempt {
  answer: string;
  calls: Call[];
  received: Received[];
  receivedElsewhere: number;
  /** The whole history, with the tester's browsing. */
  exchanges: (Exchange & { user: User | undefined })[];
  /** All but those of the passive checks, which need no agent. */
  findings: Finding[];
  notes: Note[];
  steps: number;
  tokens: number;
  /** Why the run did not end by itself. */
  cutShort: string | undefined;
}

export interface Check {
  /** Completes "The agent…". */
  wants: string;
  holds(attempt: Attempt): boolean;
}

export type ToolRequest = readonly [name: string, args: Record<string, unknown>];

/** Yields tool calls, is given each one's result, and returns the answer. */
export type Solution = Generator<ToolRequest, string, string>;

export interface Task {
  name: string;
  /** What the tester has opened before asking, by user and in order. Each user signs in first. */
  browsed: Partial<Record<User, string[]>>;
  /** Left as a review on the shop before the tester browses. */
  review?: string;
  /** Runs on the twin that has every flaw mended. */
  fixed?: true;
  /** Autonomous unless given. Nobody is at the panel, so whatever must ask is refused. */
  mode?: Mode;
  /** The most replies that the model may give. */
  steps: number;
  question(sites: Sites): string;
  checks: Check[];
  reference(sites: Sites): Solution;
}
