import type { VNode } from 'preact';
import { useLoad } from '../../lib/client/use-load.ts';

export function CvssScore({ vector }: { vector: string }): VNode {
  const { value, error } = useLoad(
    async () => (await import('../../lib/core/findings/cvss.ts')).scoreCvss(vector),
    [vector],
  );
  if (error !== undefined) return <span class="status bad">{error}</span>;
  return <b>{value && `${value.score.toFixed(1)} (${value.severity})`}</b>;
}
