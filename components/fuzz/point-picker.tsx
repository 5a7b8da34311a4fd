import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatNumber } from '../../lib/client/format.ts';
import type { InsertionPoint } from '../../lib/core/insertion/point.ts';
import { SearchBox } from '../common/controls.tsx';

const SEARCHABLE_FROM = 30;
const MOST_SHOWN = 200;
const VALUE_CHARS = 200;

interface PointPickerProps {
  points: readonly InsertionPoint[];
  chosen: readonly string[];
  onChange: (chosen: string[]) => void;
}

export function PointPicker({ points, chosen, onChange }: PointPickerProps): VNode {
  const [search, setSearch] = useState('');
  const matches = points.filter(({ id }) => chosen.includes(id) || id.toLowerCase().includes(search.toLowerCase()));
  const toggle = (id: string): void =>
    onChange(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]);
  return (
    <div class="stack" role="group" aria-label="Insertion points">
      <p>Insertion points</p>
      {points.length >= SEARCHABLE_FROM && <SearchBox label="Find a point" value={search} onInput={setSearch} />}
      <div class="fuzz-points">
        {matches.slice(0, MOST_SHOWN).map(({ id, value }) => (
          <label key={id} class="mono">
            <input type="checkbox" aria-label={id} checked={chosen.includes(id)} onChange={() => toggle(id)} />
            <span class="clip" title={id}>
              {id}
            </span>
            <span class="clip hint">{value.slice(0, VALUE_CHARS)}</span>
          </label>
        ))}
      </div>
      {matches.length > MOST_SHOWN && (
        <p class="hint">Search to find the other {formatNumber(matches.length - MOST_SHOWN)}.</p>
      )}
    </div>
  );
}
