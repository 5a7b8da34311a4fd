import { writeFileSync } from 'node:fs';
import { hiddenTools } from '../lib/catalog/hidden.ts';
import { listedTools } from '../lib/catalog/index.ts';
import { inputSchema } from '../lib/catalog/input.ts';
import type { ToolSpec } from '../lib/catalog/tool.ts';

const INTRODUCTION = `# Tools

<!-- Generated from lib/catalog by \`node scripts/tool-reference.ts\`. -->

The agent, MCP clients, slash commands and \`sidescope call\` share these tools. They read only what is in scope now, with
each credential replaced by a handle such as \`{{secret:12}}\`. A result is text of at most 2,000 tokens unless the call
asks for more, and a cut says how to read on. \`null\` for an optional argument means absent.

- **Tier.** \`allow\` runs unless it is set to Ask, \`gated\` asks according to the mode, and \`locked\` always asks.
- **Bucket.** \`instant\` and \`inline\` are awaited. \`windowed\` is awaited for 15 seconds and then becomes a task.
  \`background\` gives a \`task_id\` at once.`;

function section(name: string, tool: ToolSpec): string {
  const { properties, required = [] } = inputSchema(tool);
  const lines = Object.entries(properties).map(([argument, property]) => {
    const scalar = property.type === 'array' ? property.items : property;
    const values = scalar.enum?.map((value) => `\`${value}\``).join(', ') ?? scalar.type;
    const type = `${property.type === 'array' ? 'list of ' : ''}${values}${required.includes(argument) ? '; required' : ''}`;
    return `- \`${argument}\` (${type})${property.description ? `: ${asText(property.description)}` : ''}`;
  });
  const policy = `Tier \`${tool.tier}\`, bucket \`${tool.bucket}\`.${tool.changes ? ' Changes stored data.' : ''}`;
  return [`### \`${name}\``, asText(tool.description), policy, lines.join('\n')].filter(Boolean).join('\n\n');
}

function asText(words: string): string {
  return words.replaceAll('*', '\\*');
}

export function toolReference(): string {
  const groups = [...Map.groupBy(listedTools, ({ group }) => group)].flatMap(([group, tools]) => [
    `## ${group}`,
    ...tools.map((tool) => section(tool.name, tool)),
  ]);
  const hidden = Object.entries(hiddenTools).map(([name, tool]) => section(name, tool));
  const aside = 'These are audited like the rest, but are neither shown in settings nor listed over MCP.';
  return `${[INTRODUCTION, ...groups, '## Hidden', aside, ...hidden].join('\n\n')}\n`;
}

if (import.meta.main) writeFileSync(new URL('../docs/tools.md', import.meta.url), toolReference());
