import { inputSchema } from '../catalog/input.ts';
import type { ToolSpec } from '../catalog/tool.ts';

export interface Parameter {
  name: string;
  required: boolean;
  /** The JSON Schema type of the value, or of each item of a list. */
  type: string;
  list: boolean;
  choices: readonly string[];
  description: string;
}

/** A tool's arguments in the order in which a slash command takes them: required ones first. */
export function toolParameters(tool: ToolSpec): Parameter[] {
  const { properties, required = [] } = inputSchema(tool);
  return Object.entries(properties)
    .map(([name, schema]) => {
      const value = schema.type === 'array' ? schema.items : schema;
      return {
        name,
        required: required.includes(name),
        type: value.type,
        list: schema.type === 'array',
        choices: value.enum ?? [],
        description: schema.description ?? '',
      };
    })
    .toSorted((a, b) => Number(b.required) - Number(a.required));
}

export function describeParameter({ type, list, choices, description }: Parameter): string {
  const kind = choices.length > 0 ? choices.join(' | ') : type;
  return [list ? `list of ${kind}` : kind, description].filter(Boolean).join(' · ');
}
