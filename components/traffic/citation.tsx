import type { ComponentChildren, VNode } from 'preact';
import { useCitation } from '../../lib/client/citations.ts';
import { useFindingRows } from '../../lib/client/use-finding-rows.ts';
import { splitUrl } from '../../lib/client/format.ts';
import { openExchange, openFinding } from '../../lib/client/navigation.ts';
import { withBreaks } from '../common/text.tsx';

const CITATION = /((?<![\w&/#])#[1-9]\d{0,8}(?!\w)|(?<![\w&/#%=:.\\-])F[1-9]\d{0,8}(?![\w/]|[-:.=]\w))/;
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

function FindingCitation({ id, bare }: CitationProps): VNode {
  const finding = useFindingRows().value?.find((row) => row.id === id);
  if (finding === undefined) return <>F{id}</>;
  const label = `${finding.title} (${finding.severity}, ${finding.status})`;
  return (
    <button
      type="button"
      class={bare ? 'link' : 'citation'}
      aria-label={`F${id} ${label}`}
      title={label}
      onClick={() => openFinding(id)}
    >
      F{id}
      {!bare && <span> {finding.title}</span>}
    </button>
  );
}

export function withCitations(text: string, bare = false): ComponentChildren {
  return text.split(CITATION).map((part, index) => {
    if (index % 2 === 0) return bare ? withBreaks(part) : part;
    const Cited = part.startsWith('F') ? FindingCitation : Citation;
    return <Cited id={Number(part.slice(1))} bare={bare} />;
  });
}
