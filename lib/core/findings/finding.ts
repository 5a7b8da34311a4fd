import { z } from 'zod';

/** Worst first. */
export const severity = z.enum(['critical', 'high', 'medium', 'low', 'info']);
export type Severity = z.infer<typeof severity>;

export const confidence = z.enum(['certain', 'firm', 'tentative']);
export type Confidence = z.infer<typeof confidence>;

/**
 * The telling bytes, as text that stands in one part of an exchange. Headers read as `Name: value` lines.
 * It may hold a real credential, so it is only ever used to mark a place in text that is shown, never shown itself.
 */
const highlight = z.object({
  part: z.enum(['url', 'request.headers', 'request.body', 'response.headers', 'response.body']),
  text: z.string().min(1),
});
export type Highlight = z.infer<typeof highlight>;

/** Its exchange cannot be pruned while the finding cites it. */
const evidence = z.object({
  exchangeId: z.int(),
  /** A `proof` shows the flaw. A `control` shows what ought to happen, or what the rightful user sees. */
  role: z.enum(['proof', 'control']),
  note: z.string().optional(),
  highlights: z.array(highlight),
});
export type Evidence = z.infer<typeof evidence>;

const retest = z.object({
  at: z.number(),
  verdict: z.enum(['fixed', 'still present', 'inconclusive']),
  reason: z.string(),
  evidence: z.array(evidence),
});
export type Retest = z.infer<typeof retest>;

export const finding = z.object({
  /** Cited as `F3`, and never used again. */
  id: z.int().min(1),
  title: z.string().trim().min(1, 'Give the finding a title.').max(300),
  severity,
  confidence,
  cwe: z.int().min(1).optional(),
  /** A CVSS vector. Its score is worked out when it is shown. */
  cvss: z.string().optional(),
  description: z.string().max(50_000),
  steps: z.array(z.string().max(5000)).max(100),
  remedy: z.string().max(50_000),
  /** Only the tester takes a finding out of `draft`. A false positive is kept, so that it is not raised again. */
  status: z.enum(['draft', 'confirmed', 'false positive']),
  author: z.enum(['tester', 'agent', 'passive check', 'access check', 'active check']),
  /** For one that a check raised. There is one finding for each `check`, `key` and host. */
  cause: z
    .object({
      check: z.string(),
      key: z.string(),
      /** Where an active check found it, for a retest to look again. */
      probed: z.object({ sampleId: z.int(), spot: z.string(), fragment: z.string().optional() }).optional(),
    })
    .optional(),
  host: z.string(),
  /** Distinct places where it shows, with real URLs. Only the first `MOST_INSTANCES` are kept. */
  instances: z.array(z.object({ method: z.string(), url: z.string(), exchangeId: z.int() })),
  moreInstances: z.boolean(),
  evidence: z.array(evidence).min(1, 'A finding must cite at least one exchange.').max(50),
  retests: z.array(retest),
  createdAt: z.number(),
  updatedAt: z.number(),
});
export type Finding = z.infer<typeof finding>;

export const MOST_INSTANCES = 200;

/** What a person or the agent writes. */
export type FindingText = Pick<
  Finding,
  'title' | 'severity' | 'confidence' | 'cwe' | 'cvss' | 'description' | 'steps' | 'remedy'
>;

/**
 * What a check saw. It joins the finding with the same cause and host, or starts one. The first `proof` is its place.
 * Its texts name things, such as a cookie or a parameter, and never quote a value from the traffic.
 */
export interface Observation extends FindingText {
  cause: NonNullable<Finding['cause']>;
  evidence: Evidence[];
}

export const note = z.object({
  id: z.int().min(1),
  text: z.string().trim().min(1, 'Write the note first.').max(20_000),
  author: z.enum(['tester', 'agent']),
  updatedAt: z.number(),
});
export type Note = z.infer<typeof note>;
