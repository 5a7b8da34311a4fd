import type { ServerResponse } from 'node:http';

export function html(response: ServerResponse, body: string, headers: Record<string, string | string[]> = {}) {
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(`<!doctype html>${body}`);
}

/** The reference of the first element whose line has `words`. */
export function refOf(outline: string, words: string) {
  const line = outline.split('\n').find((each) => /^\s*e\d+ /.test(each) && each.includes(words));
  if (!line) throw new Error(`No element has "${words}" in:\n${outline}`);
  return line.trim().split(' ', 1)[0];
}

/** A tool's result, also when a busy machine has turned the call into a task. */
export async function finished({ call }, tool: string, args: object) {
  const { text } = await call(tool, args);
  const task = /^task_id: (\w+)/.exec(text)?.[1];
  return task ? (await call('get_task', { task_id: task, wait_seconds: 50 })).text : text;
}
