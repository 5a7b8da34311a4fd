import { Highlighter, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { markedBy, PARTS, useExcerpts, withHighlight } from '../../lib/client/evidence.ts';
import { readExchangeIds } from '../../lib/client/finding-form.ts';
import { citeIn, editFinding } from '../../lib/client/findings.ts';
import type { FindingKey } from '../../lib/client/navigation.ts';
import { errorMessage } from '../../lib/core/errors.ts';
import type { Evidence, Highlight } from '../../lib/core/findings/finding.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { IconButton, Select } from '../common/controls.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { Citation } from '../traffic/citation.tsx';
import { ExcerptView, OPEN_EVIDENCE } from './evidence.tsx';

const ROLES = [
  ['proof', 'Proof'],
  ['control', 'Control'],
] as const;

export function EvidenceEditor({ findingKey, evidence }: { findingKey: FindingKey; evidence: Evidence[] }): VNode {
  const change = (index: number, ...items: Evidence[]): void =>
    editFinding(findingKey, { evidence: evidence.toSpliced(index, 1, ...items) });
  return (
    <section class="stack" aria-label="Evidence">
      <h3>Evidence</h3>
      <p class="hint">A proof shows the flaw. A control shows what ought to happen, or what the rightful user sees.</p>
      {evidence.map((item, index) => (
        <div key={item.exchangeId} class="evidence card stack" role="group" aria-label={`Evidence #${item.exchangeId}`}>
          <div class="row tight">
            <Select
              label="Role"
              value={item.role}
              options={ROLES}
              onChange={(role) => change(index, { ...item, role })}
            />
            <Citation id={item.exchangeId} />
            <span class="grow" />
            <IconButton icon={X} label={`Remove #${item.exchangeId}`} onClick={() => change(index)} />
          </div>
          <input
            aria-label="What it shows"
            placeholder="What it shows"
            value={item.note ?? ''}
            onInput={({ currentTarget }) => change(index, { ...item, note: currentTarget.value || undefined })}
          />
          <Disclosure summary="Excerpt and highlights" startsOpen={index < OPEN_EVIDENCE}>
            <Highlights {...item} onChange={(highlights) => change(index, { ...item, highlights })} />
          </Disclosure>
        </div>
      ))}
      <Adder label="Exchange, such as #12" onAdd={async (text) => citeIn(findingKey, readExchangeIds(text))}>
        Add evidence
      </Adder>
    </section>
  );
}

function Highlights({ exchangeId, highlights, onChange }: Evidence & { onChange: (to: Highlight[]) => void }): VNode {
  const { value: cut, error } = useExcerpts(exchangeId);
  const marked = useMemo(() => cut && highlights.map((one) => markedBy(cut, one)), [cut, JSON.stringify(highlights)]);
  if (!cut) return <ErrorBanner error={error} />;
  return (
    <>
      <ExcerptView cut={cut} highlights={highlights} />
      {highlights.map(({ part }, index) => (
        <div class="row tight">
          <span class="clip mono">{marked?.[index] ? <mark>{marked[index]}</mark> : 'Not found'}</span>
          <span class="hint">in the {PARTS[part]}</span>
          <IconButton
            icon={X}
            label={`Remove highlight ${index + 1}`}
            onClick={() => onChange(highlights.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Adder
        label="Select text above, or type it"
        onAdd={async (text) => onChange(withHighlight(cut, highlights, text || String(getSelection())))}
      >
        <>
          <Highlighter /> Highlight
        </>
      </Adder>
    </>
  );
}

interface AdderProps {
  label: string;
  onAdd: (text: string) => Promise<void>;
  children: VNode | string;
}

/** A field with a button of its own. Forms cannot nest, and Enter here must not save the finding. */
function Adder({ label, onAdd, children }: AdderProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const [error, setError] = useState<string>();

  async function add(event: Event): Promise<void> {
    event.preventDefault();
    const field = input.current;
    if (field === null) return;
    try {
      await onAdd(field.value);
      field.value = '';
      setError(undefined);
    } catch (failure) {
      setError(errorMessage(failure));
    }
  }

  return (
    <>
      <div class="row tight">
        <input
          ref={input}
          class="grow"
          aria-label={label}
          placeholder={label}
          onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && add(event)}
        />
        <button type="button" onClick={add}>
          {children}
        </button>
      </div>
      <ErrorBanner error={error} />
    </>
  );
}
