import type { VNode } from 'preact';

export function CallbacksView(): VNode {
  return <div />;
}
