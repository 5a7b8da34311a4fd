import { useRef } from 'preact/hooks';
import { QueryError } from '../core/query/query-error.ts';
import { type Completion, completionsFor, type Word } from './query-completion.ts';
import { useLoad, useSettled } from './use-load.ts';
import { worker } from './worker.ts';

const SAMPLE = { offset: 0, limit: 300 };

export interface CheckedQuery {
  /** The last text that was a query, so that a list stays put while the next term is half typed. */
  query: string;
  /** What is wrong with the text as it stands. */
  fault: QueryError | undefined;
  /** `query` is what is typed now. */
  current: boolean;
}

async function faultIn(text: string): Promise<QueryError | undefined> {
  if (text.trim() === '') return undefined;
  // The parser brings a regular expression engine with it.
  const { parseQuery } = await import('../core/query/parse.ts');
  try {
    parseQuery(text);
    return undefined;
  } catch (error) {
    if (error instanceof QueryError) return error;
    throw error;
  }
}

export function useCheckedQuery(typed: string): CheckedQuery {
  const text = useSettled(typed);
  const { value } = useLoad(async () => ({ text, fault: await faultIn(text) }), [text]);
  const good = useRef('');
  if (value !== undefined && value.fault === undefined) good.current = value.text.trim();
  return {
    query: good.current,
    fault: value?.text === typed ? value.fault : undefined,
    current: good.current === typed.trim(),
  };
}

export function useCompletions(word: Word | undefined): readonly Completion[] {
  const key = word && `${word.field}:${word.typed}`;
  const sample = async (query: string): ReturnType<Parameters<typeof completionsFor>[1]> =>
    (await worker.listTraffic({ query }, SAMPLE)).rows;
  const { value } = useLoad(async () => ({ key, offered: word ? await completionsFor(word, sample) : [] }), [key]);
  return value !== undefined && value.key === key ? value.offered : [];
}
