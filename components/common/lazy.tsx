import type { VNode } from 'preact';
import { useLoad } from '../../lib/client/use-load.ts';
import { ErrorBanner } from './banner.tsx';

/** A view whose code loads when it is first shown, so that the side panel opens without it. */
export function Lazy({ load }: { load: () => Promise<() => VNode> }): VNode {
  const { value: View, error } = useLoad(load, []);
  return View ? <View /> : <ErrorBanner error={error} />;
}
