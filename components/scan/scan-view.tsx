import type { VNode } from 'preact';

export function ScanView(): VNode {
  return <div />;
}
