/**
 * When Ollama or llama.cpp does not recognise a model's tool call, it passes the call on as text. Only a reply that ends
 * in such calls, or is nothing else, is read so: a call that the model quotes or explains stays text.
 */
import type { ToolCallPart } from 'ai';
import { z } from 'zod';
import type { ReplyPart } from '../models/ask.ts';

const LONGEST_ANNOUNCED = 4000;
const MOST_BRACES = 20;

const writtenCall = z.object({
  name: z.string(),
  arguments: z.unknown().optional(),
  parameters: z.unknown().optional(),
});
const writtenCalls = z.union([z.array(writtenCall), writtenCall.transform((call) => [call])]);

/** Gives the reply with real calls in place of the written ones, or `undefined` if it has none. */
export function readWrittenCalls(text: string, isTool: (name: string) => boolean): ReplyPart[] | undefined {
  const whole = text.trim();
  const tagged = /<\/(tool_call|function)>$/.test(whole) ? whole.search(/^<(tool_call>|function=)/m) : -1;
  const blocks =
    tagged < 0
      ? [whole.replace(/^(```(json)?|\[TOOL_CALLS\]|<tool_call>)/, '').replace(/```$/, '')]
      : whole
          .slice(tagged)
          .split(/<\/?tool_call>/)
          .filter((block) => block.trim());

  const calls = blocks.map((block) => readJson(block) ?? (tagged < 0 ? undefined : readBroken(block)));
  const found = calls.flatMap((block) => block ?? []);
  if (found.length === 0 || calls.includes(undefined) || !found.every(({ toolName }) => isTool(toolName)))
    return undefined;
  const prose = whole.slice(0, Math.max(0, tagged)).trim();
  return prose ? [{ type: 'text', text: prose }, ...found] : found;
}

/**
 * A small model tends to announce a call, write it out as JSON, and then make its result up. The reply is ended at
 * that call. It may have been only quoting, so this holds only for a call that changes nothing.
 */
export function readAnnouncedCall(text: string, onlyReads: (name: string) => boolean): ReplyPart[] | undefined {
  const start = text.search(/\{\s*"name"/);
  if (start < 0) return undefined;
  const rest = text.slice(start, start + LONGEST_ANNOUNCED);
  const ends = rest.matchAll(/\}/g).take(MOST_BRACES);
  const calls = ends.map(({ index }) => readJson(rest.slice(0, index + 1))).find(Boolean);
  if (!calls?.every(({ toolName }) => onlyReads(toolName))) return undefined;
  const prose = text
    .slice(0, start)
    .replace(/(?:```\w*|-)\s{0,20}$/, '')
    .trim();
  return prose ? [{ type: 'text', text: prose }, ...calls] : calls;
}

function readJson(block: string): ToolCallPart[] | undefined {
  return writtenCalls.safeParse(parseJson(block)).data?.map(({ name, parameters, arguments: given = parameters }) => {
    return toCall(name, typeof given === 'string' ? (parseJson(given) ?? given) : (given ?? {}));
  });
}

/** Its arguments stay text, so the call is refused and the model is told how to make it. */
function readBroken(block: string): ToolCallPart[] | undefined {
  const name = /(?:<function=|"name":\s*")(\w+)/.exec(block)?.[1];
  return name ? [toCall(name, block.trim())] : undefined;
}

function toCall(toolName: string, input: unknown): ToolCallPart {
  return { type: 'tool-call', toolCallId: '', toolName, input };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
