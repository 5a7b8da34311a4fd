import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { abridge, sliceWhole, splitUnseen } from '../../lib/client/exact-text.ts';
import { formatCount } from '../../lib/client/format.ts';
import { Pager } from './pager.tsx';

const PAGE_CHARS = 20_000;

interface LongTextProps {
  text: string;
  draw?: (part: string) => ComponentChildren;
}

/** Plain text of any size, a page at a time. */
export function LongText({ text, draw = (part) => part }: LongTextProps): VNode {
  const [wanted, setOffset] = useState(0);
  const offset = wanted < text.length ? wanted : 0;
  return (
    <div class="long-text">
      <Pager offset={offset} limit={PAGE_CHARS} total={text.length} unit="characters" onMove={setOffset} />
      <pre key={offset} tabIndex={0}>
        {draw(sliceWhole(text, offset, offset + PAGE_CHARS))}
      </pre>
    </div>
  );
}

/** Lets a URL wrap between its segments, where `100` and `3` on two lines could be misread. */
export function withBreaks(text: string): ComponentChildren {
  return text.split(/(?<!\/)(?=[/?&](?!\/))/).map((piece, index) => [index > 0 && <wbr />, piece]);
}

/** Text in the order in which it is stored, with every character that would go unseen named in its place. */
export function Exact({ text }: { text: string }): VNode {
  return (
    <span class="exact">
      {splitUnseen(text).map((part, index) =>
        index % 2 === 0 ? withBreaks(part) : <span class="unseen">{part}</span>,
      )}
    </span>
  );
}

export function drawExact(text: string): VNode {
  return <Exact text={text} />;
}

/** `Exact`, with the middle of a long text folded behind a button that says how much is there. */
export function Abridged({ text }: { text: string }): VNode {
  const [whole, setWhole] = useState(false);
  const ends = abridge(text);
  if (ends === undefined) return <Exact text={text} />;
  if (whole) return <LongText text={text} draw={drawExact} />;
  return (
    <>
      <Exact text={ends.head} />
      <button type="button" class="fold" onClick={() => setWhole(true)}>
        Show {formatCount(ends.omitted, 'more character')}
      </button>
      <Exact text={ends.tail} />
    </>
  );
}

/** Names and values. A pair with no value is left out. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(facts)
        .filter(([, value]) => value !== undefined && value !== false && value !== '')
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
