import type { ComponentChildren, VNode } from 'preact';
import { useCitation } from '../../lib/client/citations.ts';
import { splitUrl } from '../../lib/client/format.ts';
import { openExchange } from '../../lib/client/navigation.ts';

const CITATION = /(?<![\w&/#])#([1-9]\d{0,8})(?!\w)/;
const LABEL_CHARS = 200;

interface CitationProps {
  id: number;
  /** Keeps the label to the tooltip, for text that has to stay exactly as it is. */
  bare?: boolean;
}

/** The label comes from the stored exchange, never from whoever cites it. An unknown id stays plain text. */
export function Citation({ id, bare }: CitationProps): VNode {
  const summary = useCitation(id);
  if (summary === undefined) return <>#{id}</>;
  const label = `${summary.method} ${splitUrl(summary.url).path}`.slice(0, LABEL_CHARS);
  return (
    <button
      type="button"
      class={bare ? 'link' : 'citation'}
      aria-label={`#${id} ${label}`}
      title={`${summary.method} ${summary.url}`.slice(0, LABEL_CHARS)}
      onClick={() => openExchange(id)}
    >
      #{id}
      {!bare && <span> {label}</span>}
    </button>
  );
}

export function withCitations(text: string, bare = false): ComponentChildren {
  return text
    .split(CITATION)
    .map((part, index) => (index % 2 === 0 ? part : <Citation id={Number(part)} bare={bare} />));
}
