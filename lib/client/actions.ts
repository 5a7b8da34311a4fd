import type { AuditFilter } from '../core/audit.ts';
import { forgetEngagement } from './remembered.ts';
import { attempt } from './toast.ts';
import { runTool } from './use-tool.ts';
import { saveFile } from './windows.ts';
import { worker } from './worker.ts';

export function attachFiles(files: Iterable<File>): void {
  // A dropped list is emptied when its event ends.
  const chosen = [...files];
  attempt(
    import('./read-attachment.ts').then(async ({ readAttachment }) =>
      worker.attach(await Promise.all(chosen.map(readAttachment))),
    ),
  );
}

export function controlTask(tool: 'pause_task' | 'resume_task' | 'cancel_task', id: string): void {
  attempt(runTool(tool, { task_id: id }));
}

export function includeRule(text: string): void {
  attempt(worker.addRules([{ effect: 'include', text }]));
}

export async function deleteEngagement(id: string): Promise<void> {
  await worker.deleteEngagement(id);
  forgetEngagement(id);
}

export function exportActivity(filter: AuditFilter, format: 'jsonl' | 'csv'): void {
  attempt(worker.exportAudit(filter, format).then((file) => saveFile(`activity.${format}`, file)));
}
