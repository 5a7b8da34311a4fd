import { isToolName } from '../catalog/index.ts';
import { Denied } from '../core/errors.ts';
import type { TaskRecord } from '../core/task.ts';
import { CONTEXT_TOOL } from '../protocol/mcp.ts';
import { runHandler } from './dispatch/capabilities.ts';
import { Egress } from './egress/egress.ts';
import type { Engagements } from './engagements.ts';
import type { Reporting } from './problems.ts';
import { TaskEngine } from './tasks/task-engine.ts';
import type { Workspace } from './workspace.ts';

export type Tell = (record: TaskRecord, engagementId: string) => Promise<void>;

/** A workspace together with what acts on it. A call keeps the desk that it started at, even across a switch. */
export class Desk {
  readonly workspace: Workspace;
  readonly egress: Egress;
  readonly tasks: TaskEngine;

  constructor(workspace: Workspace, engagements: Engagements, reporting: Reporting, tell: Tell) {
    this.workspace = workspace;
    this.egress = new Egress(workspace);
    this.tasks = new TaskEngine(workspace, reporting, {
      check: (tool) => this.requireEnabled(tool),
      run: ({ tool, args }, warrant, job) => {
        if (!isToolName(tool)) throw new Error(`There is no tool named ${tool}.`);
        return runHandler(tool, args, { engagements, desk: this }, warrant, job);
      },
      tell: (record) => tell(record, workspace.engagement.id),
    });
  }

  isEnabled(tool: string): boolean {
    return tool === CONTEXT_TOOL || this.workspace.engagement.tools[tool]?.enabled !== false;
  }

  requireEnabled(tool: string): void {
    if (!this.isEnabled(tool)) throw new Denied(`The tester has disabled ${tool}, so it did not run.`);
  }
}
