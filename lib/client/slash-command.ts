import { catalog, isToolName, listedTools, type Tool, type ToolName } from '../catalog/index.ts';
import { parseInput } from '../catalog/input.ts';
import type { ToolSpec } from '../catalog/tool.ts';
import { errorMessage } from '../core/errors.ts';
import { splitWords, typedName, type Word } from './command-words.ts';
import { type Parameter, toolParameters } from './tool-parameters.ts';

export interface Command {
  name: ToolName;
  args: Record<string, unknown>;
}

/** A query has spaces and quotes of its own, so it takes all the remaining words as they were typed. */
const QUERY = 'query';

function toolsLike(name: string): Tool[] {
  return listedTools
    .filter((tool) => tool.name.includes(name))
    .toSorted((a, b) => Number(b.name.startsWith(name)) - Number(a.name.startsWith(name)));
}

/** The tools that a name still being typed could become. */
export function completions(text: string): Tool[] {
  const name = typedName(text);
  return name === undefined || /\s/.test(text) ? [] : toolsLike(name);
}

export function commandTool(text: string): Tool | undefined {
  const name = typedName(text);
  return listedTools.find((tool) => tool.name === name);
}

/** Arguments are one JSON object, or any mix of `key=value` pairs and values in the order of the parameters. */
export function parseCommand(text: string): Command {
  const name = typedName(text) ?? '';
  if (!isToolName(name)) {
    const [near] = name === '' ? [] : toolsLike(name);
    const mend =
      near === undefined ? 'Type / to list the tools' : `Did you mean /${near.name}? Type / to list them all`;
    throw new Error(`There is no tool named /${name}. ${mend}, or start with a space to send this as a message.`);
  }
  const tool = catalog[name];
  const rest = text.slice(name.length + 1).trim();
  // `{{` opens a secret's handle.
  const args = /^\{(?!\{)/.test(rest) ? parseJson(rest) : bindWords(tool, splitWords(rest));
  return { name, args: parseInput(tool, { ...args }) };
}

function parseJson(text: string): object {
  try {
    return Object(JSON.parse(text));
  } catch (error) {
    throw new Error(`That is not valid JSON: ${errorMessage(error)}`, { cause: error });
  }
}

function bindWords(tool: ToolSpec, words: readonly Word[]): Record<string, unknown> {
  const parameters = toolParameters(tool);
  const known = `This tool takes: ${parameters.map(({ name }) => name).join(', ') || 'no arguments'}.`;
  const given = new Map<Parameter, string[]>();
  const give = (parameter: Parameter, value: string): void => {
    if (given.get(parameter)?.push(value) === undefined) given.set(parameter, [value]);
  };

  const positional: Word[] = [];
  for (const word of words) {
    const parameter = parameters.find(({ name }) => name === word.key?.toLowerCase());
    if (parameter === undefined) positional.push(word);
    else give(parameter, word.value);
  }

  const open = parameters.filter((parameter) => !given.has(parameter));
  const readsOnly = tool.tier === 'allow';
  const query = open.find(({ name }) => name === QUERY);
  const queryWords: string[] = [];
  for (const word of positional) {
    const [parameter] = open;
    // A misspelt key must never be sent to the target as a value, but `aGk=` is a fair thing to decode.
    if (word.key !== undefined && !(readsOnly && parameter?.required)) {
      throw new Error(`There is no argument "${word.key}". ${known} If it is a value, put it in quotes.`);
    }
    if (parameter === undefined) throw new Error(`Too many values. ${known} Put a value with spaces in quotes.`);
    if (parameter === query) queryWords.push(word.raw.startsWith("'") ? word.value : word.raw);
    else give(parameter, word.key === undefined ? word.value : word.raw);
    if (parameter !== query && !parameter.list) open.shift();
  }
  // An empty query matches everything, so a tool that sends must be given one in so many words.
  if (query !== undefined && (queryWords.length > 0 || readsOnly)) give(query, queryWords.join(' '));

  return Object.fromEntries([...given].map(([parameter, values]) => [parameter.name, convert(parameter, values)]));
}

function convert(parameter: Parameter, values: readonly string[]): unknown {
  if (parameter.list) return values.flatMap((value) => listItems(parameter, value));
  const [value = '', ...more] = values;
  if (more.length > 0) throw new Error(`"${parameter.name}" is given more than once.`);
  return scalar(parameter, value);
}

function listItems(parameter: Parameter, value: string): unknown[] {
  if (value.startsWith('[')) return Object.values(parseJson(value));
  // Free text, such as a header, may hold commas of its own.
  const items = parameter.type === 'string' && parameter.choices.length === 0 ? [value] : value.split(',');
  return items.filter((item) => item !== '').map((item) => scalar(parameter, item));
}

/** A value of the wrong kind is left as text, for the tool's schema to refuse by name. */
function scalar({ type, choices }: Parameter, value: string): unknown {
  const folded = value.toLowerCase();
  if ((type === 'integer' || type === 'number') && /^[#-]?\d+(\.\d+)?$/.test(value))
    return Number(value.replace('#', ''));
  if (type === 'boolean' && ['true', 'yes', 'false', 'no'].includes(folded))
    return folded === 'true' || folded === 'yes';
  return choices.find((choice) => choice.toLowerCase() === folded) ?? value;
}
