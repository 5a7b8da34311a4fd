import type { Caller, Permit } from './approval.ts';
import type { Order } from './request/order.ts';

export type TaskState = 'running' | 'paused' | 'done' | 'failed' | 'cancelled';

export interface TaskInfo {
  /** `T7` */
  id: string;
  tool: string;
  sessionId: string;
  summary: string;
  state: TaskState;
  /** Why it paused or failed, or what it found. */
  message?: string;
  done: number;
  total: number;
  requestsSent: number;
  startedAt: number;
}

/** One finished step of a task. */
export interface TaskResult {
  index: number;
  text: string;
  /** What results are counted by, such as a status. */
  group: string;
  exchangeId?: number;
  /** What the job needs of this step after a resume, or a view needs to show it. No tool gives it out. */
  data?: unknown;
}

/** A step is stored before it starts. With no `result`, it was cut off and nobody knows how far it got. */
export interface TaskStep {
  taskId: string;
  index: number;
  result?: Omit<TaskResult, 'index'>;
  /** How many requests its task had sent when it ended. */
  sentByThen?: number;
}

export interface TaskRecord extends TaskInfo {
  caller: Caller;
  args: Record<string, unknown>;
  exchangeIds: readonly number[];
  orders: readonly Order[];
  binding?: unknown;
  hosts: readonly string[];
  permit: Permit;
  /** How many requests it sends between pauses. */
  stretch: number;
  /** False for a slow call that outlasted its window: it has no steps to carry on from. */
  resumable: boolean;
  /** Its agent is still to be told that it has stopped. */
  untold: boolean;
}
