import type { Annotation } from '../../exchange.ts';
import type { Traits } from '../row.ts';
import { type Segment, urlAt } from '../segment.ts';
import { spansOnly } from './masking.ts';
import type { Matcher, Verdict } from './matcher.ts';
import { filterRows, type RowTest, type Run, type Selection, sightOf } from './run.ts';

const URL_PIECES = /^[^:/?#]+:\/\/(?:[^/?#]*@)?([^/?#]*)([^?#]*)/;

/** Not `new URL`, which refuses a host with a handle in it and re-encodes a path with one. */
export const URL_FIELDS = {
  url: (url: string): string => url,
  host: (url: string): string | undefined => URL_PIECES.exec(url)?.[1],
  path: (url: string): string | undefined => URL_PIECES.exec(url)?.[2],
};

export const TRAIT_FIELDS = {
  method: ({ method }: Traits): string[] => [method],
  status: ({ response }: Traits): string[] => [String(response?.status ?? 0)],
  type: ({ mediaType, resourceType }: Traits): string[] => [mediaType, resourceType],
  source: ({ source }: Traits): string[] => [source],
  identity: ({ identity = '' }: Traits): string[] => [identity],
};

export const ANNOTATION_FIELDS = {
  tag: ({ tags = [] }: Annotation): readonly string[] => tags,
  annotation: ({ comment = '', status = '', tags = [] }: Annotation): readonly string[] => [comment, status, ...tags],
};

/** Asks once for each combination of traits in the segment. */
export function traitTest({ traits, traitsOf }: Segment, test: (traits: Traits) => Verdict): RowTest {
  const verdicts: Verdict[] = [];
  return (index) => {
    const slot = traitsOf[index] ?? 0;
    const shared = traits[slot];
    return shared !== undefined && (verdicts[slot] ??= test(shared));
  };
}

/** Short texts with no structure, which repeat a great deal. */
function labelTest({ view: { lens } }: Run, matcher: Matcher): (labels: readonly string[]) => Verdict {
  const known = new Map<string, Verdict>();
  const testOne = (label: string): Verdict => {
    const verdict = known.get(label) ?? matcher.matches(lens ? spansOnly(label, lens.text(label)) : label);
    known.set(label, verdict);
    return verdict;
  };
  return (labels) => {
    const verdicts = labels.map(testOne);
    if (verdicts.every((verdict) => typeof verdict === 'boolean')) return verdicts.includes(true);
    return Promise.all(verdicts.map(async (verdict) => verdict)).then((settled) => settled.includes(true));
  };
}

export function matchTraits(
  run: Run,
  selection: Selection,
  matcher: Matcher,
  field: keyof typeof TRAIT_FIELDS,
): Promise<Selection> {
  const test = labelTest(run, matcher);
  return filterRows(run, selection, (segment) => traitTest(segment, (traits) => test(TRAIT_FIELDS[field](traits))));
}

export function matchAnnotations(
  run: Run,
  selection: Selection,
  matcher: Matcher,
  field: keyof typeof ANNOTATION_FIELDS,
): Promise<Selection> {
  const { annotations } = run.history;
  const test = labelTest(run, matcher);
  const testRow: RowTest = (_, id) => {
    const annotation = annotations.get(id);
    return annotation !== undefined && test(ANNOTATION_FIELDS[field](annotation));
  };
  return filterRows(run, selection, () => (annotations.size > 0 ? testRow : undefined), true);
}

export function matchUrls(
  run: Run,
  selection: Selection,
  matcher: Matcher,
  field: keyof typeof URL_FIELDS,
): Promise<Selection> {
  const pieceOf = URL_FIELDS[field];
  const testFor = (segment: Segment): RowTest | undefined => {
    if (!matcher.mayMatchMasked(segment.urls)) return undefined;
    const sees = sightOf(run, segment);
    const mask = run.view.urlMask(segment);
    return (index) => {
      const url = urlAt(segment, index);
      // The whole raw URL is screened, since masking can move the borders between its pieces.
      return matcher.mayMatchMasked(url) && sees(index) && matcher.matches(pieceOf(mask(index, url)));
    };
  };
  return filterRows(run, selection, testFor, true);
}
