/** The tools that the server runs itself. Each runs in the transaction that stores its result, so it runs once. */
import type { Tool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { SERVER_TOOLS } from '../../lib/protocol/events.ts';
import { SMALL_WINDOW } from '../models/traits.ts';
import type { Skill } from '../skills/library.ts';
import type { SessionEdit } from '../store/session-edit.ts';
import { MAIN_THREAD } from '../store/session-state.ts';
import type { PendingCall, ThreadEdit } from '../store/thread-edit.ts';
import type { Result } from './results.ts';
import { MAX_SUBTASKS, startSubtask } from './subtasks.ts';
import { groupsOf, offeredTools, toolsNamed, withLoaded } from './toolbox.ts';

interface Surroundings {
  catalog: readonly Tool[];
  skills: readonly Skill[];
  /** Why some of the tester's skills are missing. */
  problems: readonly string[];
  window: number;
}

const LOAD_TOOLS: Tool = {
  name: SERVER_TOOLS.loadTools,
  description: 'Gives you more tools, by the names of their groups.',
  inputSchema: {
    type: 'object',
    properties: { groups: { type: 'array', items: { type: 'string' } } },
    required: ['groups'],
  },
};
const LOAD_SKILL: Tool = {
  name: SERVER_TOOLS.loadSkill,
  description: 'Gives the method for one kind of work, and the tools that it uses.',
  inputSchema: { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] },
};
const DELEGATE: Tool = {
  name: SERVER_TOOLS.delegate,
  description: 'Hands a long, self-contained job to a sub-agent with your tools, and gives its report.',
  inputSchema: {
    type: 'object',
    properties: {
      task: { type: 'string', description: "It sees only this, so include ids and the tester's constraints." },
      background: { type: 'boolean', description: 'Carry on at once; the report comes as a notice.' },
    },
    required: ['task'],
  },
};

const loadToolsArguments = z.object({
  groups: z.union([z.array(z.string()).min(1), z.string().transform((text) => text.split(','))]),
});
const loadSkillArguments = z.object({ name: z.string().trim().toLowerCase() });
const delegateArguments = z.object({ task: z.string().trim().min(1), background: z.boolean().nullish() });

const failed = (text: string): Result => ({ text, outcome: 'failed' });

export function ownTools(threadId: string, window: number): Tool[] {
  return [LOAD_TOOLS, LOAD_SKILL, ...(threadId === MAIN_THREAD && window > SMALL_WINDOW ? [DELEGATE] : [])];
}

export function isOwnTool(name: string): boolean {
  return Object.values<string>(SERVER_TOOLS).includes(name);
}

/** Gives no result if the call stays pending. */
export function runOwnTool(
  session: SessionEdit,
  thread: ThreadEdit,
  call: PendingCall,
  around: Surroundings,
): Promise<Result | undefined> {
  if (call.name === SERVER_TOOLS.delegate) return delegate(session, thread, call);
  return (call.name === SERVER_TOOLS.loadSkill ? loadSkill : loadTools)(thread, call, around);
}

async function loadTools(
  thread: ThreadEdit,
  { args }: PendingCall,
  { catalog, window }: Surroundings,
): Promise<Result> {
  const words = loadToolsArguments.safeParse(args).data?.groups ?? [];
  const wanted = [...new Set(words.flatMap((word) => toolsNamed(catalog, word)))];
  const unknown = words.filter((word) => toolsNamed(catalog, word).length === 0);
  const choice = `Give "groups" as a list of: ${[...groupsOf(catalog).keys()].join(', ')}.`;
  if (wanted.length === 0) return failed(`Nothing was loaded. ${choice}`);

  const tools = withLoaded((await thread.memory()).tools, wanted);
  await thread.remember({ tools });
  const offered = offeredTools(catalog, tools, window).map(({ name }) => name);
  const left = wanted.filter((name) => !offered.includes(name));
  const lines = [
    `Loaded: ${offered.filter((name) => wanted.includes(name)).join(', ')}.`,
    left.length > 0 && `No room for: ${left.join(', ')}. Load one by its own name when you need it.`,
    unknown.length > 0 && `Not known: ${unknown.join(', ')}. ${choice}`,
  ];
  return { text: lines.filter(Boolean).join('\n'), outcome: 'done' };
}

async function loadSkill(
  thread: ThreadEdit,
  { args }: PendingCall,
  { catalog, skills, problems }: Surroundings,
): Promise<Result> {
  const wanted = loadSkillArguments.safeParse(args).data?.name;
  const skill = skills.find(({ name }) => name === wanted);
  if (!skill) {
    const choice = `There is no such skill. Give "name" as one of: ${skills.map(({ name }) => name).join(', ')}.`;
    return failed([choice, ...problems].join('\n'));
  }

  const used = catalog.map(({ name }) => name).filter((name) => skill.body.includes(`\`${name}\``));
  const firstUsedLast = used.toSorted((a, b) => skill.body.indexOf(b) - skill.body.indexOf(a));
  await thread.remember({ tools: withLoaded((await thread.memory()).tools, firstUsedLast) });
  return { text: skill.body, outcome: 'done', skill: skill.name };
}

/** Gives no result for an awaited sub-task, whose call stays pending until it reports. */
async function delegate(session: SessionEdit, thread: ThreadEdit, call: PendingCall): Promise<Result | undefined> {
  const { task, background } = delegateArguments.safeParse(call.args).data ?? {};
  if (thread.id !== MAIN_THREAD) return failed('A sub-task cannot delegate. Do the work yourself.');
  if (!task) return failed('Nothing started. Give "task" as text, and "background" as true or false.');
  if (session.state.subtasks.length >= MAX_SUBTASKS) {
    return failed(`Nothing started, because ${MAX_SUBTASKS} sub-tasks are running. Delegate it when one has reported.`);
  }
  await startSubtask(session, call.id, task, !background);
  return background
    ? { text: 'The sub-task has started. Its report will come as a notice.', outcome: 'done' }
    : undefined;
}
