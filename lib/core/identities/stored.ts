import { z } from 'zod';
import { siteStorage } from '../page/held.ts';

/** The name under which a request is sent with no credentials. */
export const NOBODY = 'nobody';

const cookie = z.object({ name: z.string(), value: z.string(), path: z.string(), expires: z.number().optional() });
export type SiteCookie = z.infer<typeof cookie>;

const named = z.object({ name: z.string(), value: z.string() });

/** What one user holds for one origin. None of it is ever sent to another. */
const site = z.object({
  origin: z.string(),
  cookies: z.array(cookie),
  /** Whole header values, by lower-case name. */
  headers: z.array(named),
  /** Tokens that travel in the query or the body. */
  fields: z.array(named),
  /** Oldest first. */
  csrf: z.array(named),
  /** The token that a sign-in handed out. */
  issued: z.string().optional(),
  /** What its pages had stored, which only a fenced tab is given. */
  storage: siteStorage.optional(),
});
export type Site = z.infer<typeof site>;

/** What the app itself has said about who a user is. */
const persona = z.object({
  /** User names, e-mail addresses and full names, in lower case. */
  names: z.array(z.string()),
  ids: z.array(z.string()),
  role: z.string().optional(),
});
export type Persona = z.infer<typeof persona>;

export const storedIdentity = z.object({
  name: z.string().min(1),
  role: z.string().optional(),
  savedAt: z.number(),
  sites: z.array(site),
  persona,
  /** One exchange of each session that was saved under this name, oldest first. */
  exchangeIds: z.array(z.int()),
  /** The latest word on whether it is still signed in. */
  checked: z.object({ at: z.number(), signedIn: z.boolean() }).optional(),
});
export type StoredIdentity = z.infer<typeof storedIdentity>;

const cell = z.object({
  /** `allowed` means that it received the owner's content, which need not be a flaw. */
  verdict: z.enum(['allowed', 'denied', 'inconclusive']),
  /** A sentence that quotes no value from the traffic. */
  reason: z.string(),
  flaw: z.boolean(),
  /** This identity's answer. Absent if the request was not sent. */
  exchangeId: z.int().optional(),
  /** The owner's fresh answer, to diff it with. In the owner's own cell, the recorded one. */
  baselineId: z.int().optional(),
  findingId: z.int().optional(),
});
export type MatrixCell = z.infer<typeof cell>;

export const storedMatrix = z.object({
  id: z.string(),
  startedAt: z.number(),
  /** Absent while it runs or is paused, and for good if it was cancelled. Findings are raised at the end. */
  finishedAt: z.number().optional(),
  /** The columns. The last is `nobody`. */
  identities: z.array(z.string()),
  rows: z.array(
    z.object({
      sampleId: z.int(),
      method: z.string(),
      url: z.string(),
      /** Who made the sample: an identity, `nobody`, or `session of #12` for a user who is not saved. */
      owner: z.string(),
      /** One for each column, and `null` until it is judged. */
      cells: z.array(cell.nullable()),
    }),
  ),
});
export type StoredMatrix = z.infer<typeof storedMatrix>;
