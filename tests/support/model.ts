import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * A scripted model behind a loopback OpenAI-compatible streaming endpoint.
 *
 * `script({ messages, tools })` gets the parsed chat request and gives
 * `{ text?, reasoning?, toolCalls?, usage?, chunkDelayMs? }`. A tool call is `{ name, args }`, and `args` given as a
 * string is sent as it is. `{ status, error, headers? }` gives an HTTP error instead, and
 * `finishReason: null` cuts the stream short. A script that throws fails the run with its message.
 * Given `ollamaWindow()`, it names itself as Ollama does, and reports that window.
 */
export async function startModel(script, { ollamaWindow } = {}) {
  const requests: string[] = [];
  const maker = ollamaWindow && { system_fingerprint: 'fp_ollama' };

  async function answer(request, response) {
    if (request.url === '/api/ps') {
      return void response.end(
        JSON.stringify({ models: [{ model: 'scripted:latest', context_length: ollamaWindow() }] }),
      );
    }
    const body = await readText(request);
    requests.push(body);
    const { messages, tools = [] } = JSON.parse(body);
    const reply = await script({ messages, tools });
    if (reply.status) return refuse(response, reply.status, reply.error, reply.headers);

    // No charset is named, as with many local model servers.
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    for (const choice of choices(reply)) {
      if (response.destroyed) return;
      response.write(`data: ${JSON.stringify({ id: 'scripted', ...maker, choices: [{ index: 0, ...choice }] })}\n\n`);
      if (reply.chunkDelayMs) await sleep(reply.chunkDelayMs);
    }
    if (reply.usage) response.write(`data: ${JSON.stringify({ choices: [], usage: reply.usage })}\n\n`);
    response.end('data: [DONE]\n\n');
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error) => refuse(response, 400, `The script failed: ${error}`));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));

  return {
    env: {
      SIDESCOPE_MODEL: 'openai-compatible:scripted',
      SIDESCOPE_MODEL_URL: `http://127.0.0.1:${server.address().port}/v1`,
    },
    requests,
    setScript(next) {
      script = next;
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function* choices({
  text = '',
  reasoning,
  toolCalls = [],
  finishReason = toolCalls.length > 0 ? 'tool_calls' : 'stop',
}) {
  if (reasoning) yield { delta: { reasoning_content: reasoning } };
  for (const word of text.match(/\s*\S+|\s+/g) ?? []) yield { delta: { content: word } };
  for (const [index, { name, args = {} }] of toolCalls.entries()) {
    const call = { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) };
    // The ids repeat from one reply to the next, as those of some real servers do.
    yield { delta: { tool_calls: [{ index, id: `call_${index}`, type: 'function', function: call }] } };
  }
  if (finishReason) yield { delta: {}, finish_reason: finishReason };
}

function refuse(response, status, message, headers = {}) {
  if (response.headersSent) response.destroy();
  else
    response
      .writeHead(status, { 'Content-Type': 'application/json', ...headers })
      .end(JSON.stringify({ error: { message } }));
}
