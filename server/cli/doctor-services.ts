import { Client } from '@modelcontextprotocol/client';
import { modelStatus } from '../../lib/protocol/model.ts';
import { IMPLEMENTATION } from '../hub/implementation.ts';
import { askModel } from '../models/ask.ts';
import { explainFailure, ModelFailure, requireModel } from '../models/failure.ts';
import type { Question } from '../models/request.ts';
import { ModelSettings, type ModelChoice } from '../models/settings.ts';
import { traitsOf } from '../models/traits.ts';
import type { Verdict } from './doctor-machine.ts';
import { request, type Instance } from './instance.ts';
import { transportTo } from './mcp-transport.ts';

const MODEL_WAIT_S = 90;

/** The server has no tools of its own to list, so a list proves that a browser is paired and answering. */
export async function checkPairing(instance: Instance | undefined): Promise<Verdict> {
  if (!instance) return { note: '"sidescope start" pairs its own browser. "sidescope serve" prints a code for yours.' };
  const client = new Client(IMPLEMENTATION);
  try {
    await client.connect(transportTo(instance));
    const { tools } = await client.listTools();
    return { ok: `A browser is connected, with ${tools.length} tools` };
  } catch (cause) {
    throw new Error(
      'No paired browser answers. Open the browser that has the extension. If its side panel asks, enter the ' +
        'address and the pairing code that "sidescope serve" prints.',
      { cause },
    );
  } finally {
    await client.close();
  }
}

/** Contacts the configured model and nothing else, and announces that first. */
export async function checkModel(
  dataDir: string,
  instance: Instance | undefined,
  announce: (text: string) => void,
): Promise<Verdict> {
  const settings = new ModelSettings(dataDir, process.env);
  const running = instance && modelStatus.parse(await (await request(instance, '/api/v1/model', {})).json());
  if (running && JSON.stringify(running.current) !== JSON.stringify(settings.status().current)) {
    const used = running.current ? `${running.current.provider}:${running.current.name}` : 'no model';
    return { note: `The instance uses ${used}, from other variables than this shell's. Set the same ones to test it.` };
  }
  const model = settings.current;
  if (!model) {
    return { note: 'None is set up, and only chat needs one. Choose one in the side panel, or set SIDESCOPE_MODEL.' };
  }

  const label = `${model.provider.id}:${model.name}`;
  try {
    requireModel(model);
    announce(`Asking ${label} at ${model.baseUrl} for one word. Nothing else is contacted…`);
    await greet(model);
    return { ok: `${label} answers` };
  } catch (cause) {
    const { message } = cause instanceof ModelFailure ? cause : explainFailure(cause, model);
    // The chat's wording, less its last sentence: there is no conversation here.
    throw new Error(message.replace(/ (Your message|The conversation) is kept.*$/, ''), { cause });
  }
}

/** Hangs up at the first sign of a reply, so that a model which thinks at length costs no more than another. */
async function greet(model: ModelChoice): Promise<void> {
  const question: Question = {
    instructions: 'This is a test of the connection.',
    context: 'Reply with one word.',
    history: [{ role: 'user', content: 'Hello' }],
    tools: [],
    images: new Map(),
    cacheKey: 'doctor',
    traits: { ...traitsOf(model), extras: false },
  };
  const heard = new AbortController();
  const late = AbortSignal.timeout(MODEL_WAIT_S * 1000);
  try {
    await askModel(model, question, () => heard.abort(), AbortSignal.any([heard.signal, late]));
  } catch (error) {
    if (heard.signal.aborted) return;
    if (!late.aborted) throw error;
    throw new ModelFailure(`${model.baseUrl} sent nothing for ${MODEL_WAIT_S} s. If it was loading, try again.`);
  }
}
