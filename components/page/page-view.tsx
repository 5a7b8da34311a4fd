import type { VNode } from 'preact';

export function PageView(): VNode {
  return <div />;
}
