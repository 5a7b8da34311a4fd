import { Search } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId, useRef, useState } from 'preact/hooks';
import { sliceWhole } from '../../lib/client/exact-text.ts';
import { complete, type Completion, wordAt } from '../../lib/client/query-completion.ts';
import { useCompletions } from '../../lib/client/use-query.ts';
import type { QueryError } from '../../lib/core/query/query-error.ts';
import { Banner } from '../common/banner.tsx';
import './traffic.css';

const CONTEXT_CHARS = 20;

export interface QueryBarProps {
  label: string;
  value: string;
  fault: QueryError | undefined;
  onInput: (value: string) => void;
}

export function QueryBar({ label, value, fault, onInput }: QueryBarProps): VNode {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  /** Where completions are offered, and which of them the arrow keys have reached. */
  const [help, setHelp] = useState<{ caret: number; active: number }>();
  const word = help && wordAt(value, help.caret);
  const offered = useCompletions(word);
  const active = help && offered[help.active];
  const isBeingCompleted = word !== undefined && offered.length > 0 && (fault?.position ?? 0) >= word.start;
  const offer = (): void => setHelp({ caret: input.current?.selectionStart ?? 0, active: -1 });
  const close = (): void => setHelp(undefined);

  function accept(completion: Completion): void {
    if (word === undefined || input.current === null) return;
    const [text, caret] = complete(value, word, completion);
    input.current.value = text;
    input.current.setSelectionRange(caret, caret);
    onInput(text);
    if (word.field === undefined) offer();
    else close();
  }

  function keyAction({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    const [first] = offered;
    if (help === undefined || first === undefined) return key === 'ArrowDown' ? offer : undefined;
    const reach = (place: number) => () => setHelp({ ...help, active: (place + offered.length) % offered.length });
    if (key === 'ArrowDown') return reach(help.active + 1);
    if (key === 'ArrowUp') return reach(Math.max(0, help.active) - 1);
    if (key === 'Escape') return close;
    if (key === 'Enter') return active ? () => accept(active) : close;
    return key === 'Tab' && !shiftKey && (active || word?.typed) ? () => accept(active ?? first) : undefined;
  }

  return (
    <div class="query-bar">
      <div class="search-box">
        <Search />
        <input
          ref={input}
          class="mono"
          role="combobox"
          aria-label={label}
          aria-autocomplete="list"
          aria-expanded={offered.length > 0}
          aria-controls={id}
          aria-activedescendant={active && `${id}-${help.active}`}
          aria-invalid={fault !== undefined}
          placeholder="Search, or path:/api status:5xx"
          autocomplete="off"
          spellcheck={false}
          value={value}
          onInput={({ currentTarget }) => {
            onInput(currentTarget.value);
            if (/(?:^|\s)$/.test(currentTarget.value)) close();
            else offer();
          }}
          onClick={() => (value === '' ? offer() : close())}
          onBlur={close}
          onKeyDown={(event) => {
            const action = event.isComposing ? undefined : keyAction(event);
            if (action) event.preventDefault();
            if (action) action();
            else if (/^(?:Arrow(?:Left|Right)|Home|End)$/.test(event.key)) close();
          }}
        />
      </div>
      {fault && !isBeingCompleted && <Fault query={value} fault={fault} />}
      <ul
        id={id}
        class="completions"
        role="listbox"
        aria-label="Completions"
        tabIndex={-1}
        hidden={offered.length === 0}
      >
        {offered.map((completion, index) => (
          <li
            key={completion.text}
            id={`${id}-${index}`}
            ref={completion === active ? (item) => item?.scrollIntoView({ block: 'nearest' }) : undefined}
            class="row"
            role="option"
            aria-selected={completion === active}
            // The text box keeps the focus.
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => accept(completion)}
          >
            <span class="mono clip">{completion.text}</span>
            <span class="hint clip grow">{completion.hint}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Fault({ query, fault: { position, message } }: { query: string; fault: QueryError }): VNode {
  const start = Math.max(0, position - CONTEXT_CHARS);
  const [, wrong = '', after = ''] = /^(\S*)(.*)/.exec(sliceWhole(query, position, position + 2 * CONTEXT_CHARS)) ?? [];
  return (
    <Banner tone="bad">
      <div class="mono">
        {start > 0 && '…'}
        {sliceWhole(query, start, position)}
        <mark>{wrong || '\u00a0'}</mark>
        {after}
      </div>
      {message}
    </Banner>
  );
}
