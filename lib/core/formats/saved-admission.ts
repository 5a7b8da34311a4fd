import { z } from 'zod';
import { outcome } from '../../protocol/mcp.ts';
import type { AuditEntry } from '../audit.ts';
import { customCheck } from '../checks/custom.ts';
import { DEFAULT_RULES, type Engagement } from '../engagement.ts';
import { finding, note } from '../findings/finding.ts';
import { storedIdentity, storedMatrix } from '../identities/stored.ts';
import { parseRule } from '../scope/rule.ts';
import { payloadList } from '../fuzz/stored.ts';
import { scanConfig } from '../scan/stored.ts';
import { savedScript } from '../scripts/stored.ts';
import { storedCallback } from '../callbacks/stored.ts';
import type { Secret } from '../secrets/secret.ts';
import type { Endpoint } from '../site-map/route.ts';
import type { TaskRecord, TaskStep } from '../task.ts';
import type { EditorTab } from '../workbench-api.ts';
import { DamagedFile, LATEST_TIME } from './reading.ts';
import { counted } from '../describe/budget.ts';

/** An entry that could not be written leaves a gap in the audit log, and a reader walks through every gap. */
const MAX_AUDIT_GAPS = 1_000_000;
const ENDED = 'It had not finished when the engagement was saved. Start it again to carry on.';

const text = z.string();
const count = z.int().min(0);
const time = z.number().min(0).max(LATEST_TIME);
const actor = z.enum(['agent', 'mcp', 'tester']);

// Fields that are not named here are kept as they are.
const secret = z.looseObject({
  id: z.int32().min(1),
  value: text.min(1),
  label: text,
  masked: z.boolean(),
  byValue: z.boolean(),
  uses: z.array(z.looseObject({ origin: text, place: text })),
}) satisfies z.ZodType<Secret>;

const auditEntry = z.looseObject({
  id: count.min(1),
  at: time,
  kind: z.enum(['call', 'request', 'setting']),
  actor,
  sessionId: text.optional(),
  callId: text.optional(),
  tool: text.optional(),
  detail: text,
  approval: text.optional(),
  outcome: z.enum([...outcome.options, 'asking', 'running']),
  result: text.optional(),
  exchangeId: count.optional(),
}) satisfies z.ZodType<AuditEntry>;

const task = z.looseObject({
  id: text.regex(/^T\d+$/),
  tool: text,
  sessionId: text,
  summary: text,
  state: z.enum(['running', 'paused', 'done', 'failed', 'cancelled']),
  message: text.optional(),
  done: count,
  total: count,
  requestsSent: count,
  startedAt: time,
  caller: z.looseObject({ actor, sessionId: text, callId: text }),
  args: z.record(text, z.unknown()),
  exchangeIds: z.array(count),
  hosts: z.array(text),
  permit: z.looseObject({ approval: text }),
  stretch: count,
});

const step = z.looseObject({
  taskId: text,
  index: count,
  result: z.looseObject({ text, group: text, exchangeId: count.optional() }).optional(),
  sentByThen: count.optional(),
}) satisfies z.ZodType<TaskStep>;

const endpoint = z.looseObject({
  method: text,
  origin: text,
  segments: z.array(text),
  operation: text,
  summary: text,
  parameters: z.array(z.looseObject({ place: text, name: text, type: text, required: z.boolean().optional() })),
}) satisfies z.ZodType<Endpoint>;

const tab = z.looseObject({
  id: z.int32().min(1),
  name: text,
  author: z.enum(['tester', 'agent']),
  request: z.looseObject({
    method: text,
    url: text,
    headers: text,
    body: z.instanceof(Uint8Array),
    notation: z.enum(['text', 'crlf', 'escaped']),
  }),
  originId: count.optional(),
  notes: z.array(text),
  history: z.array(z.looseObject({ at: time, exchangeId: count })),
}) satisfies z.ZodType<EditorTab>;

const PLAIN_ROWS = new Map<string, z.ZodType>([
  ['secrets', secret],
  ['steps', step],
  ['tabs', tab],
  ['endpoints', z.looseObject({ key: text, endpoint })],
  ['calls', z.looseObject({ callId: text, auditId: count })],
  ['identities', storedIdentity],
  ['matrices', storedMatrix],
  ['findings', finding],
  ['notes', note],
  ['checks', customCheck],
  ['payloadLists', payloadList],
  ['scanConfigs', scanConfig],
  ['scripts', savedScript],
  ['callbacks', storedCallback],
  ['counters', z.looseObject({ name: text, value: z.int32().min(0) })],
  ['seenHosts', z.looseObject({ rule: text, count })],
]);

/** A saved engagement may come from anyone. This checks what it holds, and takes away every leave to act. */
export class Admission {
  /** What was changed, for the tester. */
  readonly #notes: string[] = [];
  readonly #sessionIds = new Map<string, string>();
  #auditRows = 0;
  #endedTasks = 0;

  get notes(): string[] {
    const tasks = `Cancelled, with the results so far kept: ${counted(this.#endedTasks, 'unfinished task')}.`;
    return this.#endedTasks > 0 ? [...this.#notes, tasks] : this.#notes;
  }

  settings(saved: Engagement): Engagement {
    const { mode, tools, rules, recording, scope } = saved;
    for (const rule of scope) {
      try {
        parseRule(rule);
      } catch (cause) {
        throw new DamagedFile(`its scope rule "${rule.text.slice(0, 200)}" is not valid`, { cause });
      }
    }
    const acting = Object.keys(tools).filter((name) => tools[name]?.approval === 'act');
    const { requestsPerSecond, inFlightPerHost, maxRequests, backOff } = rules;
    const isLooser =
      requestsPerSecond > DEFAULT_RULES.requestsPerSecond ||
      inFlightPerHost > DEFAULT_RULES.inFlightPerHost ||
      maxRequests > DEFAULT_RULES.maxRequests ||
      !backOff;
    if (recording) this.#notes.push('Recording is off. Check the scope, then turn it on.');
    if (mode !== 'manual') this.#notes.push(`It was saved in ${mode} mode, and is now in manual mode.`);
    if (acting.length > 0) this.#notes.push(`No longer set to Act: ${acting.join(', ')}.`);
    if (isLooser) {
      const limits = `${requestsPerSecond} requests a second, ${inFlightPerHost} in flight and ${maxRequests} a job`;
      this.#notes.push(`Its limits are looser than the defaults: ${limits}${backOff ? '' : ', with no back-off'}.`);
    }
    const asking = Object.entries(tools).map(([name, { approval, ...rest }]) => {
      return [name, approval === 'ask' ? { ...rest, approval } : rest] as const;
    });
    return { ...saved, id: crypto.randomUUID(), recording: false, mode: 'manual', tools: Object.fromEntries(asking) };
  }

  /** A conversation gets a new id, since its original may still be on the same server. */
  renameSession(savedId: string): string {
    const id = crypto.randomUUID();
    this.#sessionIds.set(savedId, id);
    return id;
  }

  /** A row of a store that has no schema here is taken as it is. */
  row(store: string, value: unknown): unknown {
    try {
      if (store === 'audit') return this.#auditEntry(auditEntry.parse(value));
      if (store === 'tasks') return this.#task(task.parse(value));
      return PLAIN_ROWS.get(store)?.parse(value) ?? value;
    } catch (cause) {
      throw new DamagedFile(`a row of "${store}" is not valid`, { cause });
    }
  }

  #session(savedId: string): string {
    return this.#sessionIds.get(savedId) ?? savedId;
  }

  #auditEntry(entry: AuditEntry): AuditEntry {
    if (entry.id > ++this.#auditRows + MAX_AUDIT_GAPS) throw new RangeError('The id is out of sequence.');
    return entry.sessionId === undefined ? entry : { ...entry, sessionId: this.#session(entry.sessionId) };
  }

  /** It cannot be left paused: the card for resuming it would show the file's summary, and run the file's arguments. */
  #task(saved: z.infer<typeof task>): TaskRecord {
    const isUnfinished = saved.state === 'running' || saved.state === 'paused';
    if (isUnfinished) this.#endedTasks++;
    return {
      ...saved,
      ...(isUnfinished && { state: 'cancelled', message: ENDED }),
      sessionId: this.#session(saved.sessionId),
      caller: { ...saved.caller, sessionId: this.#session(saved.caller.sessionId) },
      permit: { approval: saved.permit.approval, requestsLeft: 0, accepted: [] },
      orders: [],
      resumable: false,
      untold: false,
    };
  }
}
