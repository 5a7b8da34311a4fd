import type { ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { serve } from './harness/local.ts';
import { figure, heading, line, median, verdict } from './harness/report.ts';
import { askWorker, openView, startSidescope } from './harness/sidescope.ts';

const MESSAGES = 1000;
const DELTAS = 300;
/** Fifty words a second, like a fast hosted model. */
const DELTA_GAP_MS = 20;
const TARGET_MS = 50;
const OPENINGS = 5;
const STREAM = 'Stream now';

const ANSWER = `The order endpoint checks the session, but **not** whose order it is.

- \`GET /api/orders/{id}\` gave the same body to both users, which suggests a missing ownership check.
- The invoice route refused the second user with a 403, so it has one.

\`\`\`http
GET /api/orders/1002 HTTP/1.1
Host: shop.example.test
\`\`\`

Next I would try the routes that change an order.`;

function write(response: ServerResponse, choice: object): void {
  response.write(`data: ${JSON.stringify({ id: 'bench', choices: [{ index: 0, ...choice }] })}\n\n`);
}

/** Asked to stream, it numbers its words, and notes in `sentAt` when each left for the server. */
async function answer(request: string, response: ServerResponse, sentAt: number[]): Promise<void> {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (request.includes(STREAM)) {
    for (let n = 0; n < DELTAS; n++) {
      sentAt[n] = Date.now();
      write(response, { delta: { content: `${n % 40 === 0 ? '\n\n' : ' '}word${n}` } });
      await sleep(DELTA_GAP_MS);
    }
  } else write(response, { delta: { content: ANSWER } });
  write(response, { delta: {}, finish_reason: 'stop' });
  // Cached tokens do not count towards the session's cap, which would otherwise pause it halfway.
  const tokens = Math.round(request.length / 4);
  const usage = { prompt_tokens: tokens, completion_tokens: 100, prompt_tokens_details: { cached_tokens: tokens } };
  response.end(`data: ${JSON.stringify({ choices: [], usage })}\n\ndata: [DONE]\n\n`);
}

/** Asks in the open session, and waits for the whole answer. The page times nothing here. */
function ask(panel: Page, text: string): Promise<void> {
  return panel.evaluate(async (question) => {
    const until = async (met: () => unknown): Promise<void> => {
      for (const deadline = Date.now() + 60_000; !met(); await new Promise((resolve) => setTimeout(resolve, 5))) {
        if (Date.now() > deadline) throw new Error(`No answer came to "${question}".`);
      }
    };
    const box = document.querySelector('textarea');
    if (!box) throw new Error('The panel has no composer.');
    const last = (): Element | null | undefined => document.querySelector('[role=log]')?.lastElementChild;
    const before = last();
    box.value = question;
    box.dispatchEvent(new Event('input'));
    await until(() => document.querySelector('[aria-label=Send]:enabled'));
    box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
    await until(() => last() !== before && last()?.ariaLabel === 'Agent' && document.querySelector('.again'));
  }, text);
}

/** For each word, the time from the model's socket to the panel's DOM. Both ends read the same clock. */
async function measureDeltas(panel: Page, sentAt: readonly number[]): Promise<{ middle: number; p95: number }> {
  const shownAt = await panel.evaluateHandle(() => {
    const times: number[] = [];
    const log = document.querySelector('[role=log]');
    if (!log) throw new Error('The panel shows no conversation.');
    new MutationObserver(() => {
      const newest = Number(/word(\d+)$/.exec(log.lastElementChild?.textContent ?? '')?.[1] ?? -1);
      while (times.length <= newest) times.push(Date.now());
    }).observe(log, { subtree: true, childList: true, characterData: true });
    return times;
  });
  await panel.getByRole('textbox', { name: 'Message' }).fill(STREAM);
  await panel.keyboard.press('Enter');
  await sleep(DELTAS * DELTA_GAP_MS);
  await panel.waitForFunction(([times, count]) => times.length === count, [shownAt, DELTAS] as const, { polling: 500 });
  await panel.getByRole('button', { name: 'Answer again' }).waitFor();
  const delays = (await shownAt.jsonValue()).map((at, n) => at - (sentAt[n] ?? Number.NaN)).toSorted((a, b) => a - b);
  return { middle: median(delays), p95: delays[Math.floor(delays.length * 0.95)] ?? Number.NaN };
}

/** From the click in the session list to the frame that shows the last answer. */
async function measureOpening(panel: Page): Promise<number> {
  await panel.getByRole('button', { name: 'Start a session' }).click();
  await panel.getByRole('button', { name: 'Sessions:' }).click();
  return panel.getByRole('button', { name: /^Question 1\b/ }).evaluate(async (button: HTMLElement) => {
    const start = performance.now();
    button.click();
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector('article[aria-label=Agent]'));
    return performance.now() - start;
  });
}

/** Every message goes through the real server, the worker and the panel's page, which is open in a tab 360 px wide. */
export async function benchStreaming(): Promise<void> {
  heading('Streaming a reply to the panel');
  const sentAt: number[] = [];
  await using model = await serve((request, response) => {
    void readText(request).then((body) => answer(body, response, sentAt));
  });
  await using sidescope = await startSidescope([]);
  const browser = await sidescope.attach();
  const panel = await openView(browser, 'sidepanel.html');
  await panel.setViewportSize({ width: 360, height: 800 });
  await askWorker(panel, 'saveModel', { provider: 'openai-compatible', name: 'scripted', url: `${model.origin}/v1` });

  async function report(size: string): Promise<void> {
    const { middle, p95 } = await measureDeltas(panel, sentAt);
    const goal = verdict(`within ${TARGET_MS} ms`, p95 <= TARGET_MS);
    line(`A delta, in ${size}`, `median ${middle} ms`, `p95 ${p95} ms`, '', goal);
  }

  await panel.getByRole('textbox', { name: 'Message' }).waitFor();
  await ask(panel, 'Warm up');
  await report('a new session');
  await panel.getByRole('button', { name: 'Start a session' }).click();
  await panel.getByRole('group', { name: 'Suggested questions' }).waitFor();
  for (let turn = 1; turn <= MESSAGES / 2; turn++) await ask(panel, `Question ${turn}: what about this route?`);
  await report(`a session of ${MESSAGES} messages`);

  const openings: number[] = [];
  for (let n = 0; n < OPENINGS; n++) openings.push(await measureOpening(panel));
  line('Opening that session', `median ${figure(median(openings))} ms`, `at worst ${figure(Math.max(...openings))} ms`);
  await browser.close();
}
