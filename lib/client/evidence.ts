import { type Excerpt, excerpter } from '../core/findings/excerpt.ts';
import { finding, type Highlight } from '../core/findings/finding.ts';
import { useLoad, type Loaded } from './use-load.ts';
import { worker } from './worker.ts';

export type Cut = (highlights: readonly Highlight[]) => Excerpt;

export const PARTS: Record<Highlight['part'], string> = {
  url: 'URL',
  'request.headers': 'request headers',
  'request.body': 'request body',
  'response.headers': 'response headers',
  'response.body': 'response body',
};

export function useExcerpts(id: number): Loaded<Cut> {
  return useLoad(async () => excerpter(await worker.getExchange(id), undefined), []);
}

/** What a highlight marks in its exchange, if anything. */
export function markedBy(cut: Cut, highlight: Highlight): string | undefined {
  const { request, response } = cut([highlight]);
  return [...request, ...response].find(({ marked }) => marked)?.text;
}

/** Adds a highlight for each part that holds the text. */
export function withHighlight(cut: Cut, highlights: readonly Highlight[], text: string): Highlight[] {
  if (text === '') throw new Error('Select the telling text above, or type it.');
  const parts = finding.shape.evidence.element.shape.highlights.element.shape.part.options;
  const found = parts.map((part) => ({ part, text })).filter((highlight) => markedBy(cut, highlight));
  if (found.length === 0) {
    throw new Error('That text is not in the URL, the headers or a body of this exchange. Copy it exactly.');
  }
  return [...highlights.filter((highlight) => highlight.text !== text), ...found];
}
