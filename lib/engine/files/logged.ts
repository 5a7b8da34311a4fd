import { Cancelled, errorMessage } from '../../core/errors.ts';
import type { Outcome } from '../../protocol/mcp.ts';
import { BY_TESTER } from '../engagements.ts';
import type { Workspace } from '../workspace.ts';

/** For what cannot be logged before it happens. */
export async function logDone({ audit, secrets }: Workspace, detail: string, result: string): Promise<void> {
  const masked = { detail: secrets.lens.text(detail), result: secrets.lens.text(result) };
  await secrets.save();
  await audit.add({ kind: 'setting', ...BY_TESTER, ...masked, outcome: 'done' });
}

/** Logs the work before it starts, and then how it ended. */
export async function logged<Result>(
  { audit, secrets }: Workspace,
  detail: string,
  work: () => Promise<Result>,
  describe: (result: Result) => { outcome?: Outcome; result: string },
): Promise<Result> {
  const entry = await audit.add({
    kind: 'setting',
    ...BY_TESTER,
    detail: secrets.lens.text(detail),
    outcome: 'running',
  });
  const end = async ({ outcome = 'done', result }: ReturnType<typeof describe>): Promise<void> => {
    const masked = secrets.lens.text(result);
    await secrets.save();
    await audit.update(entry, { outcome, result: masked });
  };
  const result = await work().catch(async (error: unknown) => {
    const outcome = error instanceof Cancelled ? 'cancelled' : 'failed';
    // On a full disk this fails too, and the first failure is the one to tell.
    await end({ outcome, result: errorMessage(error) }).catch(() => {});
    throw error;
  });
  await end(describe(result));
  return result;
}
