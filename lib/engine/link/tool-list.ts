import type { Tool as McpTool } from '@modelcontextprotocol/server';
import { listedTools, type Tool } from '../../catalog/index.ts';
import { inputSchema } from '../../catalog/input.ts';
import { onlyReads } from '../../catalog/tool.ts';
import { GROUP_META } from '../../protocol/mcp.ts';

function annotationsOf(tool: Tool): McpTool['annotations'] {
  const { changes } = tool;
  const reads = onlyReads(tool);
  return {
    readOnlyHint: reads,
    destructiveHint: !reads && changes !== 'adds',
    idempotentHint: reads || changes === 'sets',
    openWorldHint: !reads && changes === undefined,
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
