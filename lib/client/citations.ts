import { batch, type Signal, signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import type { ExchangeSummary } from '../core/exchange.ts';
import { connection, engagementId, worker } from './worker.ts';

const known = new Map<string, Signal<ExchangeSummary | undefined>>();
const wanted = new Set<number>();

function slot(engagement: string, id: number): Signal<ExchangeSummary | undefined> {
  const key = `${engagement}/${id}`;
  const found = known.get(key) ?? signal<ExchangeSummary>();
  known.set(key, found);
  return found;
}

async function lookUpWanted(): Promise<void> {
  const engagement = engagementId.value;
  const ids = [...wanted];
  wanted.clear();
  // A citation that cannot be looked up stays plain text, and is tried again when the worker is back.
  const summaries = await worker.summarize(ids).catch(() => []);
  batch(() => {
    for (const summary of summaries) slot(engagement, summary.id).value = summary;
  });
}

/** The exchange behind `#id`, if there is one. All the citations of one render share a single call. */
export function useCitation(id: number): ExchangeSummary | undefined {
  const summary = slot(engagementId.value, id);
  useEffect(() => {
    if (summary.value !== undefined) return;
    if (wanted.size === 0) queueMicrotask(() => void lookUpWanted());
    wanted.add(id);
  }, [summary, connection.generation.value]);
  return summary.value;
}

/** For a number that the tester has typed. The worker's own refusal is worded for the agent. */
export async function requireExchange(id: number): Promise<ExchangeSummary> {
  const [summary] = await worker.summarize([id]);
  if (summary === undefined) throw new Error(`There is no exchange #${id}. Traffic shows their numbers.`);
  return summary;
}
