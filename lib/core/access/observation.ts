import { bodyText } from '../body-text.ts';
import type { Exchange } from '../exchange.ts';
import type { Highlight, Observation } from '../findings/finding.ts';
import type { Fact } from './reading.ts';
import type { Flaw, FlawKind } from './trial.ts';

const MOST_HIGHLIGHTS = 5;
const HIGHLIGHT_CHARS = 200;

const KINDS: Record<FlawKind, { cwe: number; who: string; what: string; remedy: string }> = {
  horizontal: {
    cwe: 639,
    who: 'One user',
    what: "another user's data",
    remedy:
      'On the server, check on every request that the object belongs to the signed-in user or is shared with them.',
  },
  vertical: {
    cwe: 862,
    who: 'A lower role',
    what: "a higher role's data",
    remedy: "On the server, check the user's role on every request to this route, and deny by default.",
  },
  unauthenticated: {
    cwe: 306,
    who: 'Anyone, without signing in,',
    what: 'private data',
    remedy: 'Require a signed-in session on this route, and then check that its user may have the object.',
  },
  unexpected: {
    cwe: 284,
    who: 'A user who should be denied',
    what: 'protected content',
    remedy: 'Enforce the intended access rule for this route on the server, and deny by default.',
  },
};

/** Only text that stands in the body as it is can be marked there. */
export function highlightsOf(facts: readonly Fact[], { response }: Exchange): Highlight[] {
  const body = (response && bodyText(response)) ?? '';
  return facts
    .values()
    .map(({ text }) => text.slice(0, HIGHLIGHT_CHARS))
    .filter((text) => text.length >= 3 && body.includes(text))
    .take(MOST_HIGHLIGHTS)
    .map((text): Highlight => ({ part: 'response.body', text }))
    .toArray();
}

interface Sighting {
  flaw: Flaw;
  leaked: readonly Fact[];
  /** The method and the templated path, masked. */
  route: string;
  writes: boolean;
  owner: string;
  intruder: string;
  proof: Exchange;
  control: Exchange;
}

export function observationOf({ flaw, leaked, route, writes, owner, intruder, proof, control }: Sighting): Observation {
  const { cwe, who, what, remedy } = KINDS[flaw.kind];
  const verb = writes ? 'change' : 'read';
  const privileges = flaw.kind === 'unauthenticated' ? 'N' : 'L';
  return {
    cause: { check: `access-${flaw.kind}`, key: route },
    title: `${who} can ${verb} ${what}: ${route}`.slice(0, 300),
    severity: privileges === 'N' || writes ? 'high' : 'medium',
    confidence: flaw.confidence,
    cwe,
    cvss: `CVSS:3.1/AV:N/AC:L/PR:${privileges}/UI:N/S:U/${writes ? 'C:L/I:H' : 'C:H/I:N'}/A:N`,
    description:
      `A request that ${owner} made to ${route} was sent again as ${intruder}, with none of ${owner}'s credentials. ` +
      `The answer held the same data as the one that ${owner} got at the same time.`,
    steps: [
      `As ${owner}, send the request in the control, and note the answer.`,
      privileges === 'N' ? 'Send it again with no cookies or tokens.' : `Send it again with ${intruder}'s credentials.`,
      'See that the answer holds the same data.',
    ],
    remedy,
    evidence: [
      { exchangeId: proof.id, role: 'proof', highlights: highlightsOf(leaked, proof) },
      { exchangeId: control.id, role: 'control', highlights: highlightsOf(leaked, control) },
    ],
  };
}
