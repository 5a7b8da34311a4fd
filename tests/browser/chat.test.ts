import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { lastUserText, resultsSoFar } from '../support/agent-script.ts';
import { startModel } from '../support/model.ts';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { downloadedBy, expectAccessible } from './views-support.ts';

const SECRET = 'k7Qz9xLm2Vb8Rt4Wp6Ys';

let target, model, app, panel;

const button = (name) => panel.getByRole('button', { name });
const said = () => panel.getByRole('article').allTextContents();
const echo = ({ messages }) => ({ text: `Heard ${lastUserText(messages)}` });

async function submit(text) {
  await panel.getByRole('textbox', { name: 'Message' }).fill(text);
  await panel.keyboard.press('Enter');
}

beforeAll(async () => {
  target = await startTarget((_, response) => response.setHeader('Set-Cookie', `sid=${SECRET}`).end('Hello'));
  model = await startModel(echo);
  app = await launch({ env: model.env });
  panel = await app.openSidePanel();
});

afterAll(() => Promise.all([app?.stop(), target.close(), model.close()]));

beforeEach(async () => {
  model.setScript(echo);
  await button('Start a session').click();
});

test('the suggested questions suit the state', async () => {
  await button('How do I write scope rules').waitFor();
  await submit(`/add_to_scope ${target.origin}`);
  await panel.getByText('Done', { exact: true }).waitFor();
  await button('Start a session').click();
  await button('What should I browse first').waitFor();
  await submit(`/send_request GET ${target.origin}/`);
  await panel.getByText('Done', { exact: true }).waitFor();
  await button('Start a session').click();
  await button('Map the endpoints').press('Enter');
  await panel.keyboard.press('Enter');
  await expect.poll(said).toContain('Heard Map the endpoints I have visited so far');
});

test('a run shows its retry, reasoning, plan, skill, parallel calls, sub-task and usage', async () => {
  const gate = Promise.withResolvers();
  const usage = { prompt_tokens: 1000, completion_tokens: 50, prompt_tokens_details: { cached_tokens: 400 } };
  const steps = [
    { status: 429, error: 'Slow down', headers: { 'Retry-After': '0' } },
    {
      reasoning: 'Private musing',
      text: '- [x] Read the skill\n- [ ] Check the orders',
      toolCalls: [
        { name: 'load_skill', args: { name: 'access-control' } },
        { name: 'search_traffic', args: { query: '' } },
      ],
    },
    { toolCalls: [{ name: 'delegate', args: { task: 'Check orders' } }] },
    { text: 'All checked.' },
  ];
  model.setScript(async ({ messages }) => {
    if (!messages[0].content.includes('one sub-task')) return { ...steps.shift(), usage };
    if (resultsSoFar(messages).length === 0) return { toolCalls: [{ name: 'get_exchange', args: { id: 1 } }], usage };
    await gate.promise;
    return { text: 'Nothing odd in #1.', usage };
  });
  await submit('Test the orders');
  const subtask = panel.getByRole('group', { name: 'Sub-task: Check orders' });
  await subtask.getByText('Done').waitFor();
  gate.resolve();
  await subtask.getByText('Nothing odd').waitFor();
  await panel.getByText('All checked.').waitFor();

  await panel.getByText('Trying again').waitFor();
  await panel.getByText('Skill: access-control').waitFor();
  expect(await panel.locator('.tool-call.joined summary').allTextContents()).toEqual(['Search trafficDone']);
  expect(await panel.getByText('Private musing').count()).toBe(0);
  await panel.getByText('Reasoning').click();
  await panel.getByText('Private musing').waitFor();
  await panel.getByText('Plan: 1 of 2').click();
  await panel.getByRole('list', { name: 'Plan' }).getByText('To do: Check the orders').waitFor();
  await expectAccessible(panel);

  await button('Usage:').press('Enter');
  await expect
    .poll(() => panel.getByRole('definition').allTextContents())
    .toEqual(['5,000', '2,000', '250', expect.stringMatching(/^1,0\d0 of /)]);
  await expectAccessible(panel);
  await panel.keyboard.press('Escape');
});

test('a cap pauses the run, one click carries on, and an error can be tried again', async () => {
  await submit('Hello');
  await button('Answer again').waitFor();
  await button('Usage:').click();
  await panel.getByLabel('Step cap').fill('1');
  await panel.keyboard.press('Enter');
  await panel.getByRole('dialog').waitFor({ state: 'detached' });

  const steps = [
    { toolCalls: [{ name: 'search_traffic', args: { query: '' } }] },
    { status: 400, error: 'Out of sorts' },
    { text: 'Finished.' },
  ];
  model.setScript(() => steps.shift());
  await submit('Go on');
  await panel.getByText('Paused.').waitFor();
  expect(steps).toHaveLength(2);
  await button('Carry on').press('Enter');
  await panel.getByRole('alert').getByText('Out of sorts').waitFor();
  await button('Try again').press('Enter');
  await panel.getByText('Finished.').waitFor();
  expect(await panel.getByText('Search traffic').count()).toBe(1);
});

test('a message is rewritten, masked, answered again, found, exported and archived', async () => {
  await submit('About the ledger');
  await button('Answer again').waitFor();
  await submit('A tpyo');
  await panel.getByText('Heard A tpyo').waitFor();
  await button('Rewrite').last().press('Enter');
  await panel.getByLabel('New text').fill(`Try ${SECRET} <img src=x>`);
  await panel.keyboard.press('Enter');
  const masked = expect.stringMatching(/^Try {{secret:\d+}} <img src=x>$/);
  await expect
    .poll(said)
    .toEqual(['About the ledger', 'Heard About the ledger', masked, expect.stringMatching(/^Heard Try/)]);
  expect(model.requests.at(-1)).not.toMatch(new RegExp(`${SECRET}|tpyo`));

  model.setScript(() => ({ text: 'A second opinion' }));
  await button('Answer again').click();
  await expect.poll(async () => (await said()).slice(2)).toEqual([masked, 'A second opinion']);

  await button('Sessions:').click();
  await panel.getByLabel('Search sessions').fill(`${SECRET} TRY`);
  await panel.keyboard.press('Enter');
  const found = panel.getByRole('list', { name: 'Matching sessions' }).getByRole('listitem');
  await expect.poll(() => found.allTextContents()).toEqual([expect.stringMatching(/^About the ledger.*Try {{secret/)]);
  await expectAccessible(panel);
  const file = await downloadedBy(found.getByRole('button', { name: 'Export as Markdown' }));
  expect(file).toMatch(
    /^# About the ledger\n[^]*Try `{{secret:\d+}}` \\<img src=x\\>\n\n## Agent\n\nA second opinion\n$/,
  );
  await found.getByRole('button', { name: 'Archive' }).click();
  await panel.getByLabel('Search sessions').clear();
  await panel.getByText('Archived (1)').waitFor();
});

test('two sessions run at once, and one is ended alone', async () => {
  const gate = Promise.withResolvers();
  model.setScript((request) => gate.promise.then(() => echo(request)));
  await submit('First job');
  await button('Sessions: First job').waitFor();
  await button('Start a session').click();
  await submit('Second job');
  await button('Sessions: Second job').waitFor();
  await panel.getByText('1 more running').waitFor();
  await button('Sessions:').click();
  await expect.poll(() => panel.getByRole('listitem').getByText('Running').count()).toBe(2);
  await panel
    .getByRole('listitem')
    .filter({ hasText: 'First job' })
    .getByRole('button', { name: 'End this run' })
    .click();
  await expect.poll(() => panel.getByRole('listitem').getByText('Running').count()).toBe(1);
  gate.resolve();
  await button(/^First job/).click();
  await panel.getByText('Stopped.').waitFor();
  await button('Sessions:').click();
  await button(/^Second job/).click();
  await panel.getByText('Heard Second job').waitFor();
});

test('settings list the skills, and set an outside agent for new sessions only', async ({ onTestFinished }) => {
  const ids = { threadId: 't', runId: 'r', messageId: 'm', delta: 'From outside' };
  const events = ['RUN_STARTED', 'TEXT_MESSAGE_CHUNK', 'RUN_FINISHED'].map(
    (type) => `data: ${JSON.stringify({ type, ...ids })}\n\n`,
  );
  const agent = await startTarget((_, response) =>
    response.setHeader('Content-Type', 'text/event-stream').end(events.join('')),
  );
  onTestFinished(() => agent.close());
  await submit('Before');
  await panel.getByText('Heard Before').waitFor();

  const settings = await app.openView('options');
  await settings.getByRole('link', { name: 'Agent' }).click();
  await settings.getByText(/^Skills \(\d+\)/).click();
  await settings.getByText('access-control').waitFor();
  await settings.getByText('Use an outside agent instead').click();
  await settings.getByLabel('Endpoint URL').fill('http://agent.example.test/run');
  await settings.keyboard.press('Enter');
  await settings.getByRole('alert').getByText('Plain HTTP').waitFor();
  await settings.getByLabel('Endpoint URL').fill(agent.origin);
  await settings.getByLabel('Authorization header').fill('bare-token');
  await settings.keyboard.press('Enter');
  await settings.getByRole('button', { name: 'Use the agent server' }).waitFor();
  await expectAccessible(settings);

  await submit('After');
  await panel.getByText('Heard After').waitFor();
  await button('Start a session').click();
  await submit('Anew');
  await panel.getByText('From outside').waitFor();
  expect(agent.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer bare-token']);

  await settings.getByRole('button', { name: 'Use the agent server' }).click();
  await panel.getByRole('form', { name: 'Set an outside agent' }).waitFor();
  await submit('Still there?');
  await panel.getByRole('alert').getByText('none is set').waitFor();
  expect(model.requests.join()).not.toMatch(/Anew|Still there/);
});
