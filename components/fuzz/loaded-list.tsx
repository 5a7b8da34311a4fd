import type { VNode } from 'preact';
import { formatCount } from '../../lib/client/format.ts';
import { Select, Switch } from '../common/controls.tsx';

const PREVIEWED = 6;

/** Values that a text box would be too slow for, or would change. */
export interface Loaded {
  columns: readonly (readonly string[])[];
  column: number;
  /** Only a table can have a heading. */
  skipsFirst?: boolean;
}

export function loadedValues({ columns, column, skipsFirst }: Loaded): string[] {
  return (columns[column] ?? []).slice(skipsFirst ? 1 : 0).filter((value) => value !== '');
}

export function LoadedList({ loaded, onChange }: { loaded: Loaded; onChange: (loaded: Loaded) => void }): VNode {
  const { columns, column, skipsFirst } = loaded;
  const values = loadedValues(loaded);
  return (
    <>
      {skipsFirst !== undefined && (
        <div class="row wrap">
          {columns.length > 1 && (
            <Select
              label="Column"
              value={column}
              options={columns.map(([first = ''], place) => [place, `Column ${place + 1}: ${first.slice(0, 30)}`])}
              onChange={(chosen) => onChange({ ...loaded, column: chosen })}
            />
          )}
          <Switch on={skipsFirst} onChange={(on) => onChange({ ...loaded, skipsFirst: on })}>
            The first row is a heading
          </Switch>
        </div>
      )}
      <ul class="fuzz-preview mono" aria-label="First values">
        {values.slice(0, PREVIEWED).map((value, place) => (
          <li key={place} class="clip">
            {value.slice(0, 200)}
          </li>
        ))}
        {values.length > PREVIEWED && <li>…</li>}
      </ul>
      <p class="hint" role="status">
        {formatCount(values.length, 'value')}
      </p>
    </>
  );
}
