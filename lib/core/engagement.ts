import { z } from 'zod';
import { mode } from '../protocol/launch.ts';
import { parseOrExplain } from './errors.ts';

/** Every kind of rule has a text form, and that is all that is stored. */
const scopeRule = z.object({ effect: z.enum(['include', 'exclude']), text: z.string() });
export type ScopeRule = z.infer<typeof scopeRule>;

const clockTime = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Write a time of day as HH:MM.');

export const rulesOfEngagement = z.object({
  requestsPerSecond: z.number().positive('The rate must be above zero.').max(1_000_000),
  inFlightPerHost: z.int().min(1).max(100),
  /** A job pauses here, and asking for more always needs the tester. */
  maxRequests: z.int().min(1).max(1_000_000),
  /** Wait after a 429 or a 503. */
  backOff: z.boolean(),
  identifyingHeader: z
    .string()
    .regex(/^[\w!#$%&'*+.^`|~-]+: *[!-~][ -~]*$/, 'Write the identifying header as "Name: value", in plain ASCII.')
    .optional(),
  /** Nothing is sent before `notBefore`, after `notAfter` or outside the daily hours, which are in local time. */
  notBefore: z.number().optional(),
  notAfter: z.number().optional(),
  dailyHours: z.object({ from: clockTime, until: clockTime }).optional(),
});
export type RulesOfEngagement = z.infer<typeof rulesOfEngagement>;

const toolSetting = z.object({ enabled: z.boolean().optional(), approval: z.enum(['ask', 'act']).optional() });
export type ToolSetting = z.infer<typeof toolSetting>;

export const engagement = z.object({
  id: z.string(),
  name: z.string().trim().min(1, 'Give the engagement a name.').max(200),
  /** The tester's note of who authorised the work. */
  authorisation: z.string().max(20_000),
  createdAt: z.number(),
  scope: z.array(scopeRule),
  recording: z.boolean(),
  mode,
  rules: rulesOfEngagement,
  /** The tester's overrides of the catalog's defaults, by tool name. */
  tools: z.record(z.string(), toolSetting),
});
export type Engagement = z.infer<typeof engagement>;

export const DEFAULT_RULES: RulesOfEngagement = {
  requestsPerSecond: 10,
  inFlightPerHost: 4,
  maxRequests: 1000,
  backOff: true,
};

export function newEngagement(name: string, authorisation: string): Engagement {
  return parseOrExplain(engagement, {
    id: crypto.randomUUID(),
    name,
    authorisation,
    createdAt: Date.now(),
    scope: [],
    recording: true,
    mode: 'manual',
    rules: DEFAULT_RULES,
    tools: {},
  });
}
