import { headerLine } from '../exchange.ts';
import type { Confidence, Highlight, Severity } from '../findings/finding.ts';
import { detached } from '../memoized.ts';
import type { View } from './reading/view.ts';

/** What a check is, in words that can go into a report. */
interface CheckText {
  id: string;
  title: string;
  severity: Severity;
  confidence: Confidence;
  cwe?: number;
  description: string;
  steps: readonly string[];
  remedy: string;
}

export interface Hit {
  /** The name of the cookie, parameter or header at fault. It separates causes on one host, and ends the title. */
  subject?: string;
  /** Where this case differs from the check's usual one. */
  severity?: Severity;
  confidence?: Confidence;
  highlights: Highlight[];
}

export interface Check extends CheckText {
  /** It also judges an audit's probes. Any other check would blame the site for what the probe brought about. */
  judgesProbes?: boolean;
  /** Whether the exchange holds what this check judges. `find` is called only then. */
  applies(view: View): boolean;
  find(view: View): Hit[];
  /**
   * Asked in a retest that found nothing. It gives the reason why that proves nothing, or `undefined` if the flaw is
   * gone. By default, the same kind of page must have been served, and the check must apply to it.
   */
  doubt?(original: View, fresh: View, key: string): string | undefined;
}

const MAX_HIGHLIGHT_LENGTH = 300;

export function mark(part: Highlight['part'], ...texts: readonly (string | undefined)[]): Highlight[] {
  return texts.flatMap((text) => (text ? [{ part, text: detached(text.slice(0, MAX_HIGHLIGHT_LENGTH)) }] : []));
}

/** Marks the response's lines of these headers, which are named in lower case. */
export function markHeaders({ response }: View, ...names: readonly string[]): Highlight[] {
  const lines = response.headers.filter(([name]) => names.includes(name.toLowerCase()));
  return mark('response.headers', ...lines.map(headerLine));
}

/** One hit at this text of the response's body, or none. */
export function inBody(text: string | undefined, subject?: string): Hit[] {
  return text ? [{ subject, highlights: mark('response.body', text) }] : [];
}

/** Frameworks put a hash or a counter into some names, which must not make a new cause each time. */
export function keyOf({ subject = '' }: Pick<Hit, 'subject'>): string {
  return subject
    .slice(0, 80)
    .replace(/^(ASPSESSIONID)[A-Z]{8}$/, '$1*')
    .replace(/[A-Za-z\d]{12,}/g, (run) => (/\d.*\d/.test(run) ? '*' : run))
    .replace(/\d{3,}|(?<=\[)\d+(?=\])/g, '*');
}
