export interface Program {
  code: string;
  /** JSON. */
  args: string;
  tools: readonly string[];
}

/** Calls are numbered from 1. `args` is JSON, unless the script has tampered with its own `JSON`. */
export interface ToolOrder {
  kind: 'call';
  number: number;
  tool: string;
  args: string;
}

export interface ToolReply {
  kind: 'reply';
  number: number;
  ok: boolean;
  text: string;
}

/** `text` is the returned value, or else the error. */
export interface Ending {
  ok: boolean;
  text: string;
}

export type ToSandbox = ({ kind: 'start' } & Program) | ToolReply;

export type FromSandbox = { kind: 'ready' } | ToolOrder | { kind: 'log'; text: string } | ({ kind: 'end' } & Ending);
