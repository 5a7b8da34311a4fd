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
