import type { Outcome } from '../protocol/mcp.ts';
import type { ApprovalAnswer, ApprovalCard, Grant } from './approval.ts';
import type { AuditEntry, AuditFilter } from './audit.ts';
import type { ChatApi, ChatState } from './chat-api.ts';
import type { ChatUpdate, DraftAttachment } from './chat.ts';
import type { Engagement, ScopeRule } from './engagement.ts';
import type { Exchange, ExchangeSummary } from './exchange.ts';
import type { FilesApi, Transfer } from './files-api.ts';
import type { FindingsApi, FindingsState } from './findings/findings-api.ts';
import type { IdentitiesApi, IdentitiesState } from './identities/identities-api.ts';
import type { PageApi, PageState } from './page/api.ts';
import type { CrawlApi } from './crawl/api.ts';
import type { ScanApi } from './scan/api.ts';
import type { FuzzApi } from './fuzz/api.ts';
import type { CallbackApi, CallbackState } from './callbacks/api.ts';
import type { ScriptApi } from './scripts/api.ts';
import type { Verdict } from './scope/scope.ts';
import type { Secret } from './secrets/secret.ts';
import type { TaskInfo, TaskResult } from './task.ts';
import type { WorkbenchApi, WorkbenchState } from './workbench-api.ts';

/** A view connects to the worker under this name, or under `PANEL_PORT` if it shows approval cards. */
export const VIEW_PORT = 'view';
export const PANEL_PORT = 'panel';

export type LinkState =
  | { status: 'unpaired' }
  | { status: 'connecting' | 'connected'; serverUrl: string }
  /** `offline` retries by itself; `rejected` needs pairing again. */
  | { status: 'offline' | 'rejected'; serverUrl: string; reason: string };

/** Something that went wrong in the background. It stays until it is mended or dismissed. */
interface Problem {
  id: string;
  text: string;
  /** The label of a button that calls `mendProblem`. */
  mend?: string;
}

/** A view gets all of this when it connects, and then each field as it changes. */
export interface WorkerState
  extends ChatState, WorkbenchState, FindingsState, IdentitiesState, PageState, CallbackState {
  /** The active one. Everything below belongs to it. */
  engagement: Engagement;
  engagements: readonly Pick<Engagement, 'id' | 'name'>[];
  /** Hosts that recorded tabs contacted but that are not in scope, each written as the rule that would add it. */
  seenHosts: readonly { rule: string; count: number }[];
  recordedTabs: readonly number[];
  link: LinkState;
  approvals: readonly ApprovalCard[];
  grants: readonly Grant[];
  tasks: readonly TaskInfo[];
  problems: readonly Problem[];
  transfer: Transfer | null;
  exchangeCount: number;
  /** Each goes up when its list should be read again. */
  trafficRevision: number;
  auditRevision: number;
  secretsRevision: number;
  /** For payload lists, scan configurations and scripts. */
  shelfRevision: number;
}

export interface Page<Row> {
  total: number;
  rows: readonly Row[];
}

export interface Range {
  offset: number;
  limit: number;
}

export function pageIn<Row>(rows: readonly Row[], { offset, limit }: Range): Page<Row> {
  return { total: rows.length, rows: rows.slice(offset, offset + limit) };
}

export interface ToolResult {
  outcome: Outcome;
  text: string;
  /** A JPEG in Base64. It is not kept in the audit log. */
  image?: string;
}

/** What a view can ask of the worker. A refusal rejects with a message that is written for the tester. */
export interface WorkerApi
  extends
    ChatApi,
    FilesApi,
    WorkbenchApi,
    FindingsApi,
    IdentitiesApi,
    PageApi,
    CrawlApi,
    ScanApi,
    FuzzApi,
    CallbackApi,
    ScriptApi {
  createEngagement(name: string, authorisation: string): Promise<void>;
  switchEngagement(id: string): Promise<void>;
  deleteEngagement(id: string): Promise<void>;
  updateEngagement(
    changes: Partial<Pick<Engagement, 'name' | 'authorisation' | 'recording' | 'mode' | 'rules' | 'tools'>>,
  ): Promise<void>;

  /** Takes rules as they were typed, and adds all or none. */
  addRules(rules: readonly ScopeRule[]): Promise<void>;
  removeRule(rule: ScopeRule): Promise<void>;
  checkUrl(url: string): Promise<Verdict>;

  /** Leaves out ids that do not exist. */
  summarize(ids: readonly number[]): Promise<ExchangeSummary[]>;
  getExchange(id: number): Promise<Exchange>;
  /** What attaching this would give the model. */
  previewAttachment(attachment: DraftAttachment): Promise<string>;

  /** Runs a tool by hand: no card, but scope, rate and audit as always. */
  runTool(name: string, args: Record<string, unknown>): Promise<ToolResult>;
  answerApproval(cardId: string, answer: ApprovalAnswer): Promise<void>;
  revokeGrant(grant: Grant): Promise<void>;
  /** Ends all sending, runs and open cards, and pauses every task. */
  stop(): Promise<void>;
  taskResults(taskId: string, range: Range): Promise<Page<TaskResult>>;

  listSecrets(filter: string, range: Range): Promise<Page<Secret>>;
  addSecret(value: string): Promise<void>;
  setSecretMasked(id: number, masked: boolean): Promise<void>;

  /** Newest first. */
  searchAudit(filter: AuditFilter, range: Range): Promise<Page<AuditEntry>>;
  exportAudit(filter: AuditFilter, format: 'jsonl' | 'csv'): Promise<Blob>;

  mendProblem(id: string): Promise<void>;
  dismissProblem(id: string): Promise<void>;
}

export interface ViewRequest {
  id: number;
  method: keyof WorkerApi;
  args: unknown[];
}

export type WorkerMessage =
  | { type: 'reply'; id: number; value: unknown }
  | { type: 'error'; id: number; message: string }
  | { type: 'state'; changes: Partial<WorkerState> }
  | { type: 'chat'; update: ChatUpdate };
