import { readFileSync } from 'node:fs';
import type { Tool } from '@modelcontextprotocol/client';
import type { ModelMessage } from 'ai';
import { NOTICE } from '../../lib/protocol/message-text.ts';
import { SMALL_WINDOW } from '../models/traits.ts';
import type { Skill } from '../skills/library.ts';
import { countTokens, firstTokens } from './context/tokens.ts';
import { groupsOf } from './toolbox.ts';

const SYSTEM_PROMPT = readFileSync(new URL('system-prompt.md', import.meta.url), 'utf8');
/** Given the longer one, a small model explains the tools in place of calling them. */
const SMALL_PROMPT = readFileSync(new URL('small-prompt.md', import.meta.url), 'utf8');

const FOR_MAIN = `- A tool that returns a task id goes on in the background. You will get a message that starts with ${NOTICE} when it ends, so never poll.
`;
const PLAN = `- For work of several stages, first write a plan as a Markdown task list (- [ ] step). Write it again, with - [x], when a stage is done.
`;

const FOR_SUBTASK = `- You are doing one sub-task for the main agent, and cannot ask questions. Wait for a background task with get_task and wait_seconds.
- Your last reply is all that the main agent gets: give the result, its citations, and what you could not do.
`;

/** The most of the window that the list of skills may take. */
const SKILLS_SHARE = 0.04;

interface Offer {
  catalog: readonly Tool[];
  skills: readonly Skill[];
  window: number;
  isSubtask: boolean;
}

/** It names every group, loaded or not, so that it stays the same through a session. */
export function instructionsFor({ catalog, skills, window, isSubtask }: Offer): string {
  const groups = Array.from(groupsOf(catalog), ([group, names]) => `${group}: ${names.join(', ')}`);
  const described = skills.map(({ name, description }) => `${name}: ${description}`).join('\n');
  const room = window * SKILLS_SHARE;
  const skillList =
    countTokens(described) <= room ? described : firstTokens(skills.map(({ name }) => name).join(', '), room);
  const isSmall = window <= SMALL_WINDOW;
  return [
    (isSmall ? SMALL_PROMPT : SYSTEM_PROMPT) + (isSubtask ? FOR_SUBTASK : FOR_MAIN + (isSmall ? '' : PLAN)),
    `## Tools\n\nTo use one that you have not been given, call load_tools with its group.\n\n${groups.join('\n')}\n`,
    `## Skills\n\nBefore work of one of these kinds, call load_skill.\n\n${skillList}\n`,
  ].join('\n');
}

export function isFromTester({ role, content }: ModelMessage): boolean {
  return role === 'user' && !(typeof content === 'string' && content.startsWith(NOTICE));
}
