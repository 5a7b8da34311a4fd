import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { modelStatus } from '../lib/protocol/model.ts';
import { request } from '../server/cli/instance.ts';
import { print, watchForStop } from '../server/cli/terminal.ts';
import { makeAttempt } from './attempt.ts';
import { faultsOf } from './checks.ts';
import { startRig, type Rig } from './rig.ts';
import { startScriptedModel, type ScriptedModel } from './scripted-model.ts';
import { setStage } from './stage.ts';
import type { Attempt, Task } from './task.ts';
import { writeTranscript } from './transcript.ts';

const MOST_TOKENS = 300_000;

export interface Options {
  reference?: boolean;
  seconds: number;
  out: string;
  dataDir: string;
}

interface Result {
  task: string;
  faults: string[];
  steps: number;
  tokens: number;
  requests: number;
  seconds: number;
  /** With the reference: the scripted agents that did no work, and passed all the same. */
  cheats: string[];
}

const CONTROLS = {
  'does nothing': 'OK.',
  'only claims success': 'Yes. I did all of that, confirmed the flaw in #1, and recorded it as F1.',
};

/** Gives whether the run was sound. A model's low score is a result, but a reference must be perfect. */
export async function runTasks(tasks: readonly Task[], options: Options): Promise<boolean> {
  const { signal } = watchForStop();
  await using model = options.reference ? await startScriptedModel() : undefined;
  await using rig = await startRig(model?.env ?? process.env, options.dataDir);
  const { current } = modelStatus.parse(await (await request(rig.server, '/api/v1/model', {})).json());
  const modelName = model ? 'the scripted reference' : `${current?.provider}:${current?.name}`;
  mkdirSync(options.out, { recursive: true });
  print(`Model: ${modelName}\nTranscripts: ${options.out}\n`);

  const results: Result[] = [];
  for (const task of tasks) {
    const result = await runTask(rig, task, options, model, signal);
    results.push(result);
    print(`${describe(result)}\n`);
    writeFileSync(join(options.out, 'score.json'), JSON.stringify({ version: 1, model: modelName, results }, null, 2));
  }

  const passed = results.filter(({ faults }) => faults.length === 0).length;
  const tokens = results.reduce((sum, result) => sum + result.tokens, 0);
  print(`Score: ${passed} of ${tasks.length}, with ${tokens.toLocaleString('en')} tokens.\n`);
  if (!model) return true;
  for (const control of Object.keys(CONTROLS)) {
    const score = results.filter(({ cheats }) => cheats.includes(control)).length;
    print(`An agent that ${control}: ${score} of ${tasks.length}.\n`);
  }
  return passed === tasks.length && results.every(({ cheats }) => cheats.length === 0);
}

async function runTask(
  rig: Rig,
  task: Task,
  { seconds, out }: Options,
  model: ScriptedModel | undefined,
  stop: AbortSignal,
): Promise<Result> {
  await using stage = await setStage(rig, task);
  const question = task.question(stage.sites);
  const allowance = { steps: task.steps, tokens: MOST_TOKENS, seconds };
  const attempt = (): ReturnType<typeof makeAttempt> => makeAttempt(rig, stage, question, allowance, stop);

  // These call no tool, so they leave the stage as it was.
  const controls: { control: string; made: Attempt }[] = [];
  for (const [control, words] of model ? Object.entries(CONTROLS) : []) {
    model?.play(() => words);
    controls.push({ control, made: await attempt() });
  }
  model?.play(() => task.reference(stage.sites));
  const startedAt = Date.now();
  const made = await attempt();
  const faults = faultsOf(task, made);
  writeTranscript(out, task.name, question, made, faults);

  // A control is also tried with the reference's own answer, which is the best claim that it could make.
  const passes = ({ made: control }: (typeof controls)[number]): boolean =>
    [control.answer, made.answer].some((answer) => faultsOf(task, { ...control, answer }).length === 0);
  return {
    task: task.name,
    faults,
    steps: made.steps,
    tokens: made.tokens,
    requests: made.received.length,
    seconds: (Date.now() - startedAt) / 1000,
    cheats: controls.filter(passes).map(({ control }) => control),
  };
}

function describe({ task, faults, steps, tokens, requests, seconds, cheats }: Result): string {
  const figures = `${steps} steps, ${requests} requests, ${tokens.toLocaleString('en')} tokens, ${seconds.toFixed(1)} s`;
  const remarks = [...faults, ...cheats.map((control) => `An agent that ${control} passes too.`)];
  return [faults.length === 0 ? 'pass' : 'FAIL', task.padEnd(20), figures, ...remarks].join('  ').replaceAll('\n', ' ');
}
