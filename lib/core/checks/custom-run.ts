import { headerText } from '../exchange.ts';
import type { Highlight } from '../findings/finding.ts';
import type { Lens } from '../lens.ts';
import { type MaskedMessage, maskExchange, withoutSlices } from '../masked-exchange.ts';
import { Pattern, type Span } from '../query/pattern.ts';
import { handlesIn } from '../secrets/handle.ts';
import { type Check, mark } from './check.ts';
import type { CustomCheck } from './custom.ts';
import type { View } from './reading/view.ts';

const STEPS = ['Send the request in the evidence.', 'Read the highlighted part of the exchange.'];
const MOST_PIECES = 10;

type Part = CustomCheck['conditions'][number]['part'];

/** `undefined` where there is no text to judge. `isWhole` is false where the absence of a thing proves nothing. */
type Parts = Record<Part, () => { text: string | undefined; isWhole: boolean }>;

interface Condition {
  part: Part;
  pattern: Pattern;
  wanted: boolean;
}

function headerLines(message: MaskedMessage | undefined): string | undefined {
  return message && headerText(message.headers);
}

/** Patterns meet only masked text, or whether one matches would spell out a secret. */
function maskedParts({ exchange, hasAllHeaders }: View, lens: Lens): Parts {
  const { request, response } = maskExchange(exchange, lens);
  return {
    method: () => ({ text: request.method, isWhole: true }),
    url: () => ({ text: request.url, isWhole: true }),
    status: () => ({ text: String(response?.status), isWhole: true }),
    'request.headers': () => ({ text: headerLines(request), isWhole: hasAllHeaders }),
    'request.body': () => ({ text: request.text(), isWhole: !request.incomplete }),
    'response.headers': () => ({ text: headerLines(response), isWhole: hasAllHeaders }),
    'response.body': () => ({ text: response?.text(), isWhole: !response?.incomplete && response?.status !== 304 }),
  };
}

/** A handle does not stand in the real text, so only what lies around the handles is marked. */
function outsideHandles(text: string, { start, end }: Span): string[] {
  const pieces: string[] = [];
  let from = start;
  for (const handle of handlesIn(text)) {
    if (handle.start >= end) break;
    if (handle.end <= from) continue;
    pieces.push(text.slice(from, handle.start));
    from = handle.end;
  }
  return [...pieces, text.slice(from, end)].flatMap((piece) => piece.split('\n')).slice(0, MOST_PIECES);
}

function holds({ part, pattern, wanted }: Condition, parts: Parts): boolean {
  const { text, isWhole } = parts[part]();
  return text !== undefined && (wanted || isWhole) && pattern.test(text) === wanted;
}

function highlights({ part, pattern, wanted }: Condition, parts: Parts): Highlight[] {
  if (!wanted || part === 'method' || part === 'status') return [];
  const { text = '' } = parts[part]();
  const span = pattern.find(text);
  return span ? mark(part, ...outsideHandles(text, span)) : [];
}

export function compileCustomChecks(custom: readonly CustomCheck[], lens: Lens): Check[] {
  const sliceless = withoutSlices(lens);
  const partsOf = (view: View): Parts => maskedParts(view, sliceless);
  return custom.map(({ conditions: written, steps = STEPS, ...text }) => {
    const conditions = written.map(({ part, matches, lacks = '' }) => ({
      part,
      pattern: new Pattern(matches ?? lacks),
      wanted: matches !== undefined,
    }));
    const [filters, flaw] = [conditions.slice(0, -1), conditions.slice(-1)];
    return {
      ...text,
      steps,
      applies: (view) => filters.every((each) => holds(each, view.once(partsOf))),
      find(view) {
        const parts = view.once(partsOf);
        if (!flaw.every((each) => holds(each, parts))) return [];
        return [{ highlights: conditions.toReversed().flatMap((each) => highlights(each, parts)) }];
      },
    };
  });
}
