import type { VNode } from 'preact';

export function ScriptsView(): VNode {
  return <div />;
}
