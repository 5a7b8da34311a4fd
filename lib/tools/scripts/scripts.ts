import {
  CONTENT_TOKENS,
  counted,
  countTokens,
  fit,
  pageOf,
  RESULT_TOKENS,
  share,
  shortenTo,
} from '../../core/describe/budget.ts';
import { errorMessage } from '../../core/errors.ts';
import type { Handler, Planner } from '../handler.ts';

/** Room for the first line and the headings. */
const FRAME_TOKENS = 40;

export const planRunScript: Planner<'run_script'> = async ({ code, name, args }, { bindScript }) => {
  const source = name === undefined ? code && { code } : !code && { name };
  if (!source) throw new Error('Give either code or the name of a saved script.');
  try {
    JSON.parse(args || '{}');
  } catch (cause) {
    throw new Error(`args is not JSON: ${errorMessage(cause)}. Write it like {"id": 12}.`, { cause });
  }
  const { shown, binding } = await bindScript(source);
  const what = `${name === undefined ? 'this script' : `the script "${name}"`} (${counted(shown.split('\n').length, 'line')})`;
  const given = args ? ` Its arguments: ${args}` : '';
  return { summary: `Run ${what}. Each tool that it calls asks as usual.${given}`, script: shown, binding };
};

export const runScript: Handler<'run_script'> = async ({ args, max_tokens = RESULT_TOKENS }, { sandbox }) => {
  const { ok, text, log, calls, failedCalls } = await sandbox.run(args || '{}');
  const needs = [text, log].map((part) => countTokens(part, max_tokens));
  const [forText = 0, forLog = 0] = share(needs, max_tokens - FRAME_TOKENS);
  const tally = `${counted(calls, 'tool call')}${failedCalls > 0 ? `, of which ${failedCalls} failed` : ''}`;
  const logged = log && `Log:\n${shortenTo(log, forLog)}`;
  const lines = ok
    ? [`Done after ${tally}.`, logged, text && `Returned:\n${shortenTo(text, forText)}`]
    : [`The script failed after ${tally}.`, shortenTo(text, forText), logged];
  const told = lines.filter(Boolean).join('\n');
  if (!ok) throw new Error(told);
  return told;
};

export const saveScript: Handler<'save_script'> = async ({ name, code }, { scriptEditor }) => {
  await scriptEditor.save(name, code);
  return `Saved "${name}".`;
};

export const listScripts: Handler<'list_scripts'> = async ({ name, offset = 0 }, { scripts }) => {
  if (name === undefined) {
    const lines = pageOf(
      await scripts.list(),
      offset,
      (script) => `${script.name}, by the ${script.author === 'tester' ? 'tester' : 'agent'}`,
    );
    return lines.join('\n') || 'No scripts.';
  }
  const rest = (await scripts.read(name)).slice(offset);
  const part = fit(rest, CONTENT_TOKENS);
  if (part !== rest) return `${part}\n[${rest.length - part.length} more characters: offset=${offset + part.length}]`;
  return part || (offset > 0 ? 'The script ends before that offset.' : 'The script is empty.');
};
