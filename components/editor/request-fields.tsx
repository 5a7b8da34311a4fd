import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatSize } from '../../lib/client/format.ts';
import { syntaxOf } from '../../lib/client/message-text.ts';
import type { TabDraft } from '../../lib/client/tab-draft.ts';
import { notationFor, showBody, typedBody } from '../../lib/core/editor/body-notation.ts';
import type { BodyNotation, TabRequest } from '../../lib/core/workbench-api.ts';
import { Banner } from '../common/banner.tsx';
import { Select } from '../common/controls.tsx';
import { CodeView, MAX_CODE_CHARS } from '../viewer/code-view.tsx';

const NOTATIONS: readonly [BodyNotation, string][] = [
  ['text', 'Lines end in LF'],
  ['crlf', 'Lines end in CR LF'],
  ['escaped', String.raw`Bytes as \xFF, \r, \\`],
];

interface FieldsProps {
  draft: TabDraft;
  request: TabRequest;
}

/** Its children are the buttons beside the URL. */
export function RequestFields({ draft, request, children }: FieldsProps & { children: ComponentChildren }): VNode {
  const isTooLarge = useMemo(() => request.body.length > MAX_CODE_CHARS, [draft.version.value]);
  return (
    <>
      <div class="request-line row tight top">
        <input
          class="mono method"
          aria-label="Method"
          spellcheck={false}
          value={request.method}
          onInput={({ currentTarget }) => draft.edit({ method: currentTarget.value })}
        />
        <textarea
          class="mono url"
          aria-label="URL"
          placeholder="https://…, or paste a curl command"
          spellcheck={false}
          value={request.url}
          onInput={({ currentTarget }) => draft.edit({ url: currentTarget.value })}
          // It wraps, so that all of a long URL can be read, but it is one line.
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
        {children}
      </div>
      {draft.refusal.value !== undefined && <Banner tone="bad">{draft.refusal.value}</Banner>}
      <label class="request-headers">
        <span class="hint">Headers</span>
        <textarea
          class="mono"
          placeholder="Name: value"
          spellcheck={false}
          value={request.headers}
          onInput={({ currentTarget }) => draft.edit({ headers: currentTarget.value })}
        />
      </label>
      {isTooLarge ? (
        <Banner tone="quiet">
          The body, of {formatSize(request.body.length)}, is too large to edit here. It is sent as it is.
        </Banner>
      ) : (
        <BodyField key={draft.version.value} draft={draft} request={request} />
      )}
    </>
  );
}

function BodyField({ draft, request: { body, notation, headers } }: FieldsProps): VNode {
  const [text, syntax] = useMemo(() => {
    const shown = showBody(body, notation);
    const type = /^content-type:(.*)/im.exec(headers)?.[1] ?? '';
    return [shown, syntaxOf({ headers: [['content-type', type]] }, shown)] as const;
  }, []);
  // Bytes that only escapes can show would be lost in any other notation.
  const options = useMemo(
    () => NOTATIONS.filter(([name]) => name === 'escaped' || notation !== 'escaped' || notationFor(body) !== 'escaped'),
    [body],
  );

  function changeNotation(chosen: BodyNotation): void {
    const lines = chosen === 'escaped' ? undefined : showBody(body, 'crlf');
    draft.replace({ notation: chosen, body: lines === undefined ? body : typedBody(lines, chosen) });
  }

  return (
    <div class="request-body column">
      <div class="row hint">
        <span class="grow">Body · {formatSize(body.length)}</span>
        <Select label="How the body is written" value={notation} options={options} onChange={changeNotation} />
      </div>
      <CodeView
        label="Body"
        text={text}
        syntax={syntax}
        onEdit={(typed) => draft.edit({ body: typedBody(typed, notation) })}
      />
    </div>
  );
}
