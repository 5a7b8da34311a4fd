import { LLMock, type ChatCompletionRequest, type FixtureResponse } from '@copilotkit/aimock';
import { SERVER_TOOLS } from '../lib/protocol/events.ts';
import type { Solution } from './task.ts';

export interface ScriptedModel extends AsyncDisposable {
  env: Record<string, string>;
  play(script: () => Solution | string): void;
}

/** A mock at the model's HTTP wire. It keeps no state: each reply comes from the tool results in the request. */
export async function startScriptedModel(): Promise<ScriptedModel> {
  let script = (): Solution | string => '';
  const mock = new LLMock({ host: '127.0.0.1', port: 0, chunkSize: 10_000 });
  mock.addFixture({
    match: { predicate: () => true },
    response: (request) => {
      try {
        return reply(script(), request);
      } catch (error) {
        return { status: 400, error: { message: String(error) } };
      }
    },
  });
  const url = await mock.start();
  return {
    env: { SIDESCOPE_MODEL: 'openai-compatible:scripted', SIDESCOPE_MODEL_URL: `${url}/v1` },
    play: (next) => void (script = next),
    [Symbol.asyncDispose]: () => mock.stop(),
  };
}

function reply(solution: Solution | string, { messages, tools = [] }: ChatCompletionRequest): FixtureResponse {
  if (typeof solution === 'string') return { content: solution };
  const calls = messages.flatMap(({ tool_calls: made = [] }) => made);
  const loads = new Set(calls.filter((call) => call.function.name === SERVER_TOOLS.loadTools).map(({ id }) => id));
  let step = solution.next();
  for (const { role, content, tool_call_id: id = '' } of messages) {
    if (!step.done && role === 'tool' && typeof content === 'string' && !loads.has(id)) step = solution.next(content);
  }
  if (step.done) return { content: step.value };

  // As a real model must, it loads a tool before it calls it.
  const isOffered = tools.some((tool) => tool.function.name === step.value[0]);
  const [name, args] = isOffered ? step.value : [SERVER_TOOLS.loadTools, { groups: [step.value[0]] }];
  return { toolCalls: [{ name, arguments: JSON.stringify(args) }] };
}
