/** Which of the browser's tools the model is given. Any other that is listed still works if the model calls it. */
import type { Tool } from '@modelcontextprotocol/client';
import { GROUP_META } from '../../lib/protocol/mcp.ts';
import { countTokens } from './context/tokens.ts';

const ALWAYS = new Set(['get_scope', 'search_traffic', 'get_exchange', 'read_body', 'replay_request']);

/** The most of the window that loaded tools may take. Past it, those wanted longest ago are left out. */
const LOADED_SHARE = 0.15;

function groupOf({ _meta: meta }: Tool): string | undefined {
  const group = meta?.[GROUP_META];
  return typeof group === 'string' ? group : undefined;
}

export function groupsOf(catalog: readonly Tool[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const tool of catalog) {
    const group = groupOf(tool);
    if (group) groups.set(group, [...(groups.get(group) ?? []), tool.name]);
  }
  return groups;
}

export function toolTokens({ name, description, inputSchema }: Tool): number {
  return countTokens(JSON.stringify({ type: 'function', name, description, parameters: inputSchema }));
}

/** Always in the catalog's order, so that the same tools make the same prefix. A tool with no group needs no loading. */
export function offeredTools(catalog: readonly Tool[], loaded: readonly string[], window: number): Tool[] {
  const offered = new Set(catalog.filter((tool) => ALWAYS.has(tool.name) || !groupOf(tool)));
  let room = window * LOADED_SHARE;
  for (const name of loaded.toReversed()) {
    const tool = catalog.find((candidate) => candidate.name === name);
    if (!tool || offered.has(tool)) continue;
    offered.add(tool);
    room -= toolTokens(tool);
    if (room <= 0) break;
  }
  return catalog.filter((tool) => offered.has(tool));
}

/** The tools that a word stands for, however it is spelt: a group's, or one tool's group with that tool last. */
export function toolsNamed(catalog: readonly Tool[], word: string): string[] {
  const plain = (text: string): string => text.toLowerCase().replaceAll(/[^a-z]/g, '');
  const named = catalog.find(({ name }) => plain(name) === plain(word));
  const group = plain((named && groupOf(named)) ?? word);
  const members = catalog.filter((tool) => tool !== named && group && plain(groupOf(tool) ?? '') === group);
  return [...members.toReversed(), ...(named ? [named] : [])].map(({ name }) => name);
}

export function withLoaded(loaded: readonly string[], wanted: readonly string[]): string[] {
  return [...new Set([...loaded, ...wanted].toReversed())].toReversed();
}
