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
  exchangeId?: number;
}
