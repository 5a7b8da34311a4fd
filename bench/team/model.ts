import type { ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { serve, type Site } from '../harness/local.ts';

const PHASES = 10;

const frame = (choice: object): string => `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`;
const ending = (reason: string): string => `${frame({ delta: {}, finish_reason: reason })}data: [DONE]\n\n`;
const CALL = { index: 0, id: 'call', type: 'function', function: { name: 'get_scope', arguments: '{}' } };

/** Makes one tool call, and then streams for as many seconds as the message says. Each chunk holds its time. */
export async function startPacedModel(chunksASecond: number): Promise<Site & { streaming(): number }> {
  const phases = Array.from({ length: PHASES }, () => new Map<ServerResponse, number>());
  let [replies, ticks] = [0, 0];
  const start = performance.now();
  const tickMs = 1000 / chunksASecond / PHASES;

  const ticker = setInterval(() => {
    const due = Math.floor((performance.now() - start) / tickMs);
    for (ticks = Math.max(ticks, due - PHASES); ticks < due; ticks++) {
      const phase = phases[ticks % PHASES];
      for (const [response, until] of phase ?? []) {
        const now = performance.now();
        if (now < until) response.write(frame({ delta: { content: ` word @${now.toFixed(1)};` } }));
        else if (phase?.delete(response)) response.end(ending('stop'));
      }
    }
  }, tickMs);

  const site = await serve((request, response) => {
    void text(request).then((body) => {
      response.writeHead(200, { 'Content-Type': 'text/event-stream' });
      const said = body.slice(body.lastIndexOf('Talk for '));
      if (!said.includes('"role":"tool"'))
        response.end(frame({ delta: { tool_calls: [CALL] } }) + ending('tool_calls'));
      else phases[replies++ % PHASES]?.set(response, performance.now() + Number(/[\d.]+/.exec(said)?.[0]) * 1000);
    });
  });
  return {
    ...site,
    streaming: () => phases.reduce((count, phase) => count + phase.size, 0),
    [Symbol.asyncDispose]: () => {
      clearInterval(ticker);
      return site[Symbol.asyncDispose]();
    },
  };
}
