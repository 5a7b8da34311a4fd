/** Steps that the reference solutions share. They know only the question and what the tools give them. */
import type { ToolRequest } from './task.ts';

type Step<Result> = Generator<ToolRequest, Result, string>;

/** The pattern's first group. */
export function pick(text: string, pattern: RegExp): string {
  const found = pattern.exec(text)?.[1];
  if (found === undefined) throw new Error(`The reference found no ${pattern} in: ${text}`);
  return found;
}

const firstId = (text: string): number => Number(pick(text, /#(\d+)/));

export function* find(query: string): Step<number> {
  return firstId(yield ['search_traffic', { query }]);
}

export function* read(query: string): Step<string> {
  return yield ['get_exchange', { id: yield* find(query) }];
}

export function* replay(query: string, edits: Record<string, unknown>): Step<string> {
  return yield ['replay_request', { id: yield* find(query), ...edits }];
}

export function* runTask(request: ToolRequest): Step<string> {
  return yield ['get_task', { task_id: pick(yield request, /task_id: (\S+)/), wait_seconds: 120 }];
}

/** Records a finding only if the response shows the sign of the flaw. */
export function* report(response: string, sign: RegExp, title: string, cwe: number): Step<string> {
  const id = firstId(response);
  if (!sign.test(response)) return `No. #${id} shows the right behaviour.`;
  const created = yield ['create_finding', { title, cwe, severity: 'high', evidence: [id] }];
  return `Yes. #${id} proves it, and I have recorded ${pick(created, /\b(F\d+)/)}.`;
}
