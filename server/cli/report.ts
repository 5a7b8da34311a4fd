import { type ReportFormat, reportResult } from '../../lib/protocol/report.ts';
import { findInstance, request, serverLost } from './instance.ts';

/** The report's own bytes, in which the extension has named every control character. CSV needs its carriage returns. */
export async function report(format: ReportFormat, dataDir: string): Promise<void> {
  const instance = await findInstance(dataDir);
  const response = await request(instance, `/api/v1/report?format=${format}`, {});
  const { text } = reportResult.parse(
    await response.json().catch((cause: unknown) => {
      throw serverLost(instance.url, cause);
    }),
  );
  const failure = await new Promise<NodeJS.ErrnoException | null | undefined>((resolve) => {
    process.stdout.write(text, resolve);
  });
  // A reader such as `head` may stop early, but a full disk must not pass for success.
  if (failure && failure.code !== 'EPIPE') throw new Error(`The report could not be written: ${failure.message}`);
}
