import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { useCitation } from '../../lib/client/citations.ts';
import { type Cut, useExcerpts } from '../../lib/client/evidence.ts';
import { useSize } from '../../lib/client/use-size.ts';
import { capitalised } from '../../lib/client/words.ts';
import type { Stretch } from '../../lib/core/findings/excerpt.ts';
import type { Evidence, Highlight } from '../../lib/core/findings/finding.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { Exact } from '../common/text.tsx';
import { Citation } from '../traffic/citation.tsx';

/** The rest are read only when they are opened, since each brings its bodies. */
export const OPEN_EVIDENCE = 3;

export function EvidenceList({ evidence }: { evidence: readonly Evidence[] }): VNode {
  return (
    <ul class="stack">
      {evidence.map((item, index) => (
        <li key={`${item.exchangeId} ${item.role}`} class="evidence card stack">
          <div class="row">
            <Role {...item} />
            <Citation id={item.exchangeId} />
          </div>
          {item.note && <p class="lines">{item.note}</p>}
          <Disclosure summary="Excerpt" startsOpen={index < OPEN_EVIDENCE}>
            <StoredExcerpt {...item} />
          </Disclosure>
        </li>
      ))}
    </ul>
  );
}

function Role({ exchangeId, role }: Evidence): VNode {
  const identity = useCitation(exchangeId)?.identity;
  return (
    <b class="evidence-role clip">
      {capitalised(role)}
      {identity !== undefined && `, as ${identity}`}
    </b>
  );
}

function StoredExcerpt({ exchangeId, highlights }: Evidence): VNode {
  const { value: cut, error } = useExcerpts(exchangeId);
  return cut ? <ExcerptView cut={cut} highlights={highlights} /> : <ErrorBanner error={error} />;
}

export function ExcerptView({ cut, highlights }: { cut: Cut; highlights: readonly Highlight[] }): VNode {
  const marks = JSON.stringify(highlights);
  return useMemo(() => {
    const { request, response } = cut(highlights);
    return (
      <>
        <Stretches key={`request ${marks}`} label="Request" stretches={request} />
        <Stretches key={`response ${marks}`} label="Response" stretches={response} />
      </>
    );
  }, [cut, marks]);
}

function Stretches({ label, stretches }: { label: string; stretches: readonly Stretch[] }): VNode {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    const mark = box.current?.querySelector('mark');
    if (box.current && mark) box.current.scrollTop = mark.offsetTop - box.current.clientHeight / 3;
  }, [useSize(box).width]);
  return (
    <div>
      <h4>{label}</h4>
      <pre ref={box} class={label.toLowerCase()} role="group" aria-label={`${label} excerpt`} tabIndex={0}>
        {stretches.map(({ text, marked, omitted }) => {
          if (omitted) return <i class="hint">{text}</i>;
          return marked ? (
            <mark>
              <Exact text={text} />
            </mark>
          ) : (
            <Exact text={text} />
          );
        })}
      </pre>
    </div>
  );
}
