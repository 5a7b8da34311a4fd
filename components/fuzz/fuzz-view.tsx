import type { VNode } from 'preact';

export function FuzzView(): VNode {
  return <div />;
}
