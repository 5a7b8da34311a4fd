import { isToolName } from '../catalog/index.ts';
import { Denied } from '../core/errors.ts';
import type { TaskRecord } from '../core/task.ts';
import { CONTEXT_TOOL } from '../protocol/mcp.ts';
import type { ToolResult } from '../core/worker-api.ts';
import type { ServerClient } from '../platform/server-client.ts';
import { Callbacks } from './callbacks/callbacks.ts';
import type { Call } from './dispatch/dispatcher.ts';
import { Pages } from './page/pages.ts';
import { runHandler } from './dispatch/capabilities.ts';
import { Egress } from './egress/egress.ts';
import type { Engagements } from './engagements.ts';
import type { Reporting } from './problems.ts';
import { TaskEngine } from './tasks/task-engine.ts';
import type { Workspace } from './workspace.ts';

/** What a desk needs of the rest of the worker. */
export interface DeskHooks {
  /** Gives word to the agent whose task has stopped. */
  tell(record: TaskRecord, engagementId: string): Promise<void>;
  /** Makes a tool call from the start: tier, approval, audit and all. */
  call(call: Call, signal: AbortSignal): Promise<ToolResult>;
  /** Throws while the agent server is not connected. */
  server(): ServerClient;
  /** Whether it is a headless run with no panel open. */
  isUnattended(): boolean;
}

/** A workspace together with what acts on it. A call keeps the desk that it started at, even across a switch. */
export class Desk {
  readonly workspace: Workspace;
  readonly egress: Egress;
  readonly tasks: TaskEngine;
  readonly pages: Pages;
  readonly callbacks: Callbacks;
  readonly reporting: Reporting;
  readonly hooks: DeskHooks;

  constructor(workspace: Workspace, engagements: Engagements, reporting: Reporting, hooks: DeskHooks) {
    this.workspace = workspace;
    this.reporting = reporting;
    this.hooks = hooks;
    this.egress = new Egress(workspace);
    this.tasks = new TaskEngine(workspace, reporting, {
      check: (tool) => this.requireEnabled(tool),
      run: ({ tool, args }, warrant, job) => {
        if (!isToolName(tool)) throw new Error(`There is no tool named ${tool}.`);
        return runHandler(tool, args, { engagements, desk: this }, warrant, job);
      },
      tell: (record) => hooks.tell(record, workspace.engagement.id),
    });
    this.pages = new Pages(this);
    this.callbacks = new Callbacks(this);
  }

  isEnabled(tool: string): boolean {
    return tool === CONTEXT_TOOL || this.workspace.engagement.tools[tool]?.enabled !== false;
  }

  requireEnabled(tool: string): void {
    if (!this.isEnabled(tool)) throw new Denied(`The tester has disabled ${tool}, so it did not run.`);
  }
}
