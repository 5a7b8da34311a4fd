import type { VNode } from 'preact';
import { QueryBar, type QueryBarProps } from './query-bar.tsx';

/** Chooses the recorded requests that a job works on. */
export function QueryField(props: QueryBarProps): VNode {
  return (
    <div class="field">
      <p>{props.label}</p>
      <QueryBar {...props} />
      <p class="hint">A traffic query. Leave it empty for all that you have browsed.</p>
    </div>
  );
}
