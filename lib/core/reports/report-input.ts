import type { Engagement } from '../engagement.ts';
import type { Exchange } from '../exchange.ts';
import type { Finding } from '../findings/finding.ts';
import type { Lens } from '../lens.ts';

export interface RouteCoverage {
  method: string;
  /** The template, such as `https://shop.test/orders/{id}`. */
  url: string;
  /** `tested`: Sidescope sent it a test. `seen`: only browsed, crawled or imported. `declared`: never requested. */
  state: 'tested' | 'seen' | 'declared';
}

/** All that a report is made from. It holds real values. */
export interface ReportInput {
  engagement: Pick<Engagement, 'name' | 'authorisation' | 'scope' | 'rules'>;
  /** Drafts and confirmed findings, without false positives. */
  findings: readonly Finding[];
  /** Every exchange that the findings and their retests cite, read one at a time since each can be huge. */
  exchange(id: number): Promise<Exchange | undefined>;
  coverage: {
    routes: readonly RouteCoverage[];
    /** When the first and the last exchange began. */
    period?: { from: number; until: number };
    exchanges: number;
    requestsSent: number;
    identities: readonly { name: string; role?: string }[];
    passiveChecks: readonly string[];
    /** Exchanges that the passive checks have not read. */
    unchecked: number;
  };
  generatedAt: number;
  /** Everything in the report goes through it, unless the tester asked for real values. */
  lens: Lens | undefined;
}
