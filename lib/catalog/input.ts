import { z } from 'zod';
import type { ToolSpec } from './tool.ts';

export type JsonSchema = z.core.JSONSchema.ObjectSchema;

/** Flat and typed, with nothing that a provider rejects or that only costs tokens. `parseInput` enforces the rest. */
export function inputSchema(tool: ToolSpec): JsonSchema {
  const { properties = {}, required } = z.toJSONSchema(tool.input, {
    io: 'input',
    override: ({ jsonSchema }) => {
      for (const bound of ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems']) {
        Reflect.deleteProperty(jsonSchema, bound);
      }
    },
  });
  return { type: 'object', properties, ...(required && { required }) };
}

/** `null` for an optional argument means absent. */
export function parseInput(tool: ToolSpec, args: Record<string, unknown>): Record<string, unknown> {
  const parsed = tool.input.safeParse(Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null)));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  const known = Object.keys(tool.input.shape).join(', ') || 'no arguments';
  throw new Error(`Bad arguments. ${faults.join('; ')}. This tool takes: ${known}.`);
}
