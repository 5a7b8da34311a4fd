import type { Tool as McpTool } from '@modelcontextprotocol/server';
import { listedTools, type Tool } from '../../catalog/index.ts';
import { inputSchema } from '../../catalog/input.ts';
import { onlyReads } from '../../catalog/tool.ts';
import { GROUP_META } from '../../protocol/mcp.ts';

/** By a tool's verb. One that changes things counts as destructive and as not idempotent, unless it is here. */
const ONLY_ADDS = /^(add|ask|create|draft|generate|import|pause|scan|take)_/;
const SETTLES = /^(add|annotate|cancel|delete|pause|remove|take|update)_|^save_(?!note|identity)/;

/** These reach the target, or the world beyond it, though their tier does not say so. */
const REACHES_OUT = new Set(['run_script', 'ask_user_to_act', 'poll_callbacks']);

function annotationsOf(tool: Tool): McpTool['annotations'] {
  const { name, tier } = tool;
  const reads = onlyReads(tool);
  return {
    readOnlyHint: reads,
    destructiveHint: !reads && !ONLY_ADDS.test(name),
    idempotentHint: reads || SETTLES.test(name),
    openWorldHint: REACHES_OUT.has(name) || (tier === 'gated' && name !== 'save_identity'),
  };
}

export function describeTools(isEnabled: (tool: string) => boolean): McpTool[] {
  return listedTools
    .filter(({ name }) => isEnabled(name))
    .map((tool) => ({
      name: tool.name,
      title: tool.title,
      description: tool.description,
      inputSchema: inputSchema(tool),
      annotations: annotationsOf(tool),
      _meta: { [GROUP_META]: tool.group },
    }));
}
