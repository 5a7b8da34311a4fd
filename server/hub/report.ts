import { OUTSIDE_SESSION } from '../../lib/protocol/mcp.ts';
import { REPORT_TOOL, type ReportFormat } from '../../lib/protocol/report.ts';
import { errorMessage } from '../error-message.ts';
import { Refusal } from '../refusal.ts';
import { deliver, newCallId, readResult } from './deliver.ts';
import type { Hub } from './hub.ts';

const TASK_WAIT_SECONDS = 60;

/** Has a browser build a report, under the guards of any outside client, and gives its text. */
export async function fetchReport(
  hub: Hub,
  account: string,
  format: ReportFormat,
  signal: AbortSignal,
): Promise<string> {
  const session = { account, sessionId: OUTSIDE_SESSION };
  // The task and the report exist only in the browser that took the first call.
  const { device } = await hub.expect({ ...session, device: null }, signal);
  const run = async (name: string, args: Record<string, unknown>): Promise<string> => {
    const { text, outcome } = readResult(
      await deliver(hub, { id: newCallId(), ...session, name, args }, device, signal),
    );
    if (outcome !== 'done') throw new Refusal(409, text);
    return text;
  };

  let result = await run(REPORT_TOOL, { format });
  const taskId = /^task_id: (\S+)/.exec(result)?.[1];
  if (taskId !== undefined) {
    do result = await run('get_task', { task_id: taskId, wait_seconds: TASK_WAIT_SECONDS });
    while (result.startsWith('running'));
  }
  const id = /^report_id: (\S+)/m.exec(result)?.[1];
  if (id === undefined) throw new Refusal(502, `The browser built no report: ${result}`);

  try {
    return (await hub.ask({ ...session, device }, (connection) => connection.report(id, signal), signal)).text;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(
      502,
      `The browser did not hand the report over (${errorMessage(error)}). Try again, or download it from Findings.`,
    );
  }
}
