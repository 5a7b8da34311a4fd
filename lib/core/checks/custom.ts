import { z } from 'zod';
import { errorMessage } from '../errors.ts';
import { confidence, severity } from '../findings/finding.ts';
import { Pattern } from '../query/pattern.ts';
import { BUILT_IN_CHECKS } from './index.ts';

const MAX_JSON_LENGTH = 100_000;

export const CUSTOM_CHECK_EXAMPLE = `{
  "id": "debug-header",
  "title": "Debug header in responses",
  "severity": "low",
  "cwe": 489,
  "description": "Responses carry a token that opens the profiler.",
  "remedy": "Turn the profiler off in production.",
  "conditions": [
    { "part": "status", "matches": "^2" },
    { "part": "response.headers", "matches": "^X-Debug-Token:" }
  ]
}`;

const pattern = z
  .string()
  .min(1, 'Write a regular expression.')
  .transform((source, context) => {
    try {
      return new Pattern(source).source;
    } catch (error) {
      context.issues.push({ code: 'custom', input: source, message: errorMessage(error) });
      return source;
    }
  });

const condition = z
  .strictObject({
    part: z.enum(['method', 'url', 'status', 'request.headers', 'request.body', 'response.headers', 'response.body']),
    matches: pattern.optional(),
    lacks: pattern.optional(),
  })
  .refine(
    ({ matches, lacks }) => (matches === undefined) !== (lacks === undefined),
    'Give either "matches" or "lacks", and not both.',
  );

export const customCheck = z.strictObject({
  id: z
    .string()
    .regex(/^[a-z][a-z\d-]{0,63}$/, 'Use up to 64 lower-case letters, digits and hyphens, starting with a letter.')
    .refine((id) => BUILT_IN_CHECKS.every((check) => check.id !== id), 'A built-in check has this id. Choose another.'),
  title: z.string().trim().min(1, 'Give the check a title.').max(200),
  severity,
  confidence: confidence.default('tentative'),
  cwe: z.int().min(1).optional(),
  description: z.string().trim().min(1, 'Say what the flaw is.').max(5000),
  steps: z.array(z.string().max(1000)).max(20).optional(),
  remedy: z.string().trim().min(1, 'Say how to mend the flaw.').max(5000),
  /** All must hold. The last one is the flaw, and those before it choose the exchanges to judge. */
  conditions: z.array(condition).min(1, 'Give at least one condition.').max(10),
});
export type CustomCheck = z.infer<typeof customCheck>;

function readJson(json: string): unknown {
  if (json.length > MAX_JSON_LENGTH) throw new Error(`A check can have at most ${MAX_JSON_LENGTH} characters.`);
  try {
    return JSON.parse(json.trim());
  } catch (error) {
    const mend = 'Quote every name and text, and write each backslash twice.';
    throw new Error(`The check is not valid JSON: ${errorMessage(error)}. ${mend}`, { cause: error });
  }
}

export function parseCustomCheck(json: string): CustomCheck {
  const parsed = customCheck.safeParse(readJson(json), {
    error: (issue) => {
      if (issue.code === 'unrecognized_keys') return `Remove or respell "${issue.keys.join('", "')}".`;
      if (issue.code === 'invalid_value') return `Use one of ${issue.values.join(', ')}.`;
      return issue.input === undefined ? 'It is missing. Add it.' : undefined;
    },
  });
  if (parsed.success) return parsed.data;
  const sentences = parsed.error.issues.map(
    ({ path, message }) => `${z.core.toDotPath(path) || 'The check'}: ${message.replace(/\.?$/, '.')}`,
  );
  throw new Error(sentences.slice(0, 10).join(' '));
}
