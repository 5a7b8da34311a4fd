import { useRef } from 'preact/hooks';
import type { LinkState } from '../core/worker-api.ts';
import type { ModelStatus } from '../protocol/model.ts';
import { useSettled } from './use-load.ts';
import { state } from './worker.ts';

const SLOW_CONNECTION_MS = 1000;

/** The link, passing over the moment of `connecting` that every retry and every restart of the worker brings. */
export function useSteadyLink(): LinkState {
  const { link } = state;
  const slow = useSettled(link.status === 'connecting', SLOW_CONNECTION_MS);
  const shown = useRef(link);
  if (link.status !== 'connecting' || slow) shown.current = link;
  return shown.current;
}

/** The last that the server said of its model, so that a half-filled set-up card outlives a break in the link. */
export function useKnownModel(): ModelStatus | null {
  const known = useRef(state.model);
  known.current = state.model ?? known.current;
  return known.current;
}
