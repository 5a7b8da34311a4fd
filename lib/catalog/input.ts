import { z } from 'zod';
import type { ToolSpec } from './tool.ts';

const scalar = z.object({
  type: z.enum(['string', 'integer', 'number', 'boolean']),
  enum: z.array(z.string()).optional(),
  description: z.string().optional(),
});
const list = z.object({ type: z.literal('array'), items: scalar, description: z.string().optional() });
const flatSchema = z.object({
  type: z.literal('object'),
  properties: z.record(z.string(), z.union([scalar, list])),
  required: z.array(z.string()).optional(),
});

/** Flat and typed, with nothing that a provider rejects or that only costs tokens. `parseInput` enforces the rest. */
export function inputSchema(tool: ToolSpec): z.infer<typeof flatSchema> {
  return flatSchema.parse(z.toJSONSchema(tool.input, { io: 'input' }));
}

/** Models and people write `"21"` or `"#21"` for 21, and the other way round. */
function asMeant(value: unknown, schema: z.ZodType | undefined): unknown {
  if (!schema || schema.safeParse(value).success) return value;
  const other =
    typeof value === 'number'
      ? String(value)
      : typeof value === 'string' && /^#?\d+$/.test(value)
        ? Number(value.replace('#', ''))
        : value;
  return schema.safeParse(other).success ? other : value;
}

/** `null` for an optional argument means absent. */
export function parseInput(tool: ToolSpec, args: Record<string, unknown>): Record<string, unknown> {
  const shape = new Map<string, z.ZodType>(Object.entries(tool.input.shape));
  const given = Object.entries(args).filter(([, value]) => value !== null);
  const parsed = tool.input.safeParse(
    Object.fromEntries(given.map(([name, value]) => [name, asMeant(value, shape.get(name))])),
  );
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  const known = Object.keys(tool.input.shape).join(', ') || 'no arguments';
  throw new Error(`Bad arguments. ${faults.join('; ')}. This tool takes: ${known}.`);
}
