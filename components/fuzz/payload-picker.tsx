import type { VNode } from 'preact';
import { formatNumber } from '../../lib/client/format.ts';
import type { PayloadSource } from '../../lib/client/fuzz-form.ts';
import type { ListSummary } from '../../lib/core/fuzz/api.ts';
import { Select } from '../common/controls.tsx';

const KINDS = [
  ['values', 'Values'],
  ['range', 'Range'],
  ['list', 'Saved list'],
] as const;

interface PayloadPickerProps {
  label: string;
  source: PayloadSource;
  lists: readonly ListSummary[];
  onChange: (source: PayloadSource) => void;
}

export function PayloadPicker({ label, source, lists, onChange }: PayloadPickerProps): VNode {
  const change = (changes: Partial<PayloadSource>): void => onChange({ ...source, ...changes });
  const saved = lists.map(({ name, count }) => [name, `${name} (${formatNumber(count)})`] as const);
  return (
    <div class="stack fuzz-payloads" role="group" aria-label={label}>
      <div class="row">
        <p class="grow">{label}</p>
        <Select label="Kind" value={source.kind} options={KINDS} onChange={(kind) => change({ kind })} />
      </div>
      {source.kind === 'values' && (
        <textarea
          class="mono"
          aria-label="Values"
          placeholder="One value a line"
          rows={4}
          value={source.values}
          onInput={({ currentTarget }) => change({ values: currentTarget.value })}
        />
      )}
      {source.kind === 'range' && (
        <input
          class="mono"
          aria-label="Range"
          placeholder="1-100, or INV-{001..500..10}"
          value={source.range}
          onInput={({ currentTarget }) => change({ range: currentTarget.value })}
        />
      )}
      {source.kind === 'list' && (
        <Select
          label="List"
          value={source.list}
          options={[['', saved.length > 0 ? 'Choose a list' : 'No list is saved yet'], ...saved]}
          onChange={(list) => change({ list })}
        />
      )}
    </div>
  );
}
