import type { Annotation, Exchange } from '../core/exchange.ts';
import { useLoad } from './use-load.ts';
import { state, worker } from './worker.ts';

/** Bodies can be large, so as traffic arrives only the summary is read again, and the rest when that has changed. */
export function useExchange(id: number): { exchange?: Exchange; annotation?: Annotation; error?: string } {
  const { value: summaries, error: lost } = useLoad(() => worker.summarize([id]), [state.trafficRevision]);
  const [summary] = summaries ?? [];
  const { value: exchange, error } = useLoad(
    async () => summaries && worker.getExchange(id),
    [summaries?.length, summary?.status, summary?.size, summary?.durationMs],
  );
  return { exchange: summary && exchange, annotation: summary?.annotation, error: error ?? lost };
}
