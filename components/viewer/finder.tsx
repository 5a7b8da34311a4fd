import { ChevronDown, ChevronUp } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { type Match, MOST_MATCHES } from '../../lib/client/find.ts';
import { formatNumber } from '../../lib/client/format.ts';
import { useSettled } from '../../lib/client/use-load.ts';
import { IconButton, SearchBox } from '../common/controls.tsx';

interface FinderProps {
  label: string;
  placeholder: string;
  /** `undefined` while the search is closed. */
  typed: string | undefined;
  onInput: (typed: string) => void;
  /** Give the same function for as long as it searches the same thing. */
  find: (wanted: string) => Match[];
  children: (matches: readonly Match[], current: Match | undefined) => VNode;
}

export function Finder({ label, placeholder, typed, onInput, find, children }: FinderProps): VNode {
  const wanted = useSettled(typed ?? '');
  const matches = useMemo(() => find(wanted), [find, wanted]);
  const [place, setPlace] = useState({ matches, index: 0 });
  const index = place.matches === matches ? place.index : 0;
  const none = matches.length === 0;
  const step = (by: number): void => setPlace({ matches, index: (index + by + matches.length) % matches.length });
  const count = `${formatNumber(index + 1)} of ${formatNumber(matches.length)}${matches.length === MOST_MATCHES ? '+' : ''}`;
  return (
    <>
      {typed !== undefined && (
        <div
          class="toolbar finder"
          onKeyDown={({ key, shiftKey, target }) =>
            key === 'Enter' && target instanceof HTMLInputElement && step(shiftKey ? -1 : 1)
          }
        >
          <SearchBox label={label} placeholder={placeholder} value={typed} onInput={onInput} />
          <span class="hint" role="status">
            {wanted !== '' && (none ? 'No match' : count)}
          </span>
          <IconButton icon={ChevronUp} label="Previous match" disabled={none} onClick={() => step(-1)} />
          <IconButton icon={ChevronDown} label="Next match" disabled={none} onClick={() => step(1)} />
        </div>
      )}
      {children(matches, matches[index])}
    </>
  );
}
