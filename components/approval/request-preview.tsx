import type { VNode } from 'preact';
import { difference, sliceWhole } from '../../lib/client/exact-text.ts';
import type { Change, RequestPreview } from '../../lib/core/approval.ts';
import { Disclosure } from '../common/disclosure.tsx';
import { Abridged, drawExact, Exact, LongText } from '../common/text.tsx';
import { Citation } from '../traffic/citation.tsx';
import { HeaderList } from '../traffic/http-parts.tsx';

const CONTEXT_CHARS = 24;
/** Half a host or half a name would be misread. */
const CUT_WORD = /^[^/&; ]+(?=[/&; ].)/;

export function RequestPreviewView({ request }: { request: RequestPreview }): VNode {
  const { method, url, headers, body, identity, originalId, changes } = request;
  return (
    <div class="request-preview stack">
      <div class="mono">
        <b>
          <Abridged text={method} />
        </b>{' '}
        <Abridged text={url} />
      </div>
      {identity !== undefined && (
        <div>
          As <Abridged text={identity} />
        </div>
      )}
      {originalId !== undefined && (
        <p class="hint">
          {changes.length === 0 ? 'Unchanged from' : 'Differs from'} <Citation id={originalId} />
        </p>
      )}
      {changes.map((change) => (
        <ChangeView change={change} />
      ))}
      <Disclosure summary={`Headers (${headers.length})${body === '' ? ', no body' : ' and body'}`}>
        <HeaderList headers={headers} />
        {body !== '' && <LongText text={body} draw={drawExact} />}
      </Disclosure>
    </div>
  );
}

/** Only text that is the same on both sides is ever left out. */
function ChangeView({ change: { part, before, after } }: { change: Change }): VNode {
  const { prefix, removed, added, suffix } = difference(before ?? '', after ?? '');
  const lead =
    prefix.length > CONTEXT_CHARS
      ? `…${sliceWhole(prefix, prefix.length - CONTEXT_CHARS).replace(CUT_WORD, '')}`
      : prefix;
  const trail = suffix.length > CONTEXT_CHARS ? `${sliceWhole(suffix, 0, CONTEXT_CHARS)}…` : suffix;
  const line = (kind: 'was' | 'now', text: string): VNode => (
    <div class={`change-line ${kind}`}>
      <span class="hint">{kind}</span>
      <div class="mono">
        <Exact text={lead} />
        <mark>
          <Abridged text={text} />
        </mark>
        <Exact text={trail} />
      </div>
    </div>
  );
  return (
    <div>
      <h4>
        <Abridged text={part} />
        {before === undefined && ' (added)'}
        {after === undefined && ' (removed)'}
      </h4>
      {before !== undefined && line('was', removed)}
      {after !== undefined && line('now', added)}
    </div>
  );
}
