import type { VNode } from 'preact';
import { saveReport } from '../../lib/client/windows.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useDraft } from '../../lib/client/use-draft.ts';
import { REPORT_FORMATS } from '../../lib/client/words.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { Banner } from '../common/banner.tsx';

/** The report that a tool call built, until it is downloaded or dismissed. */
export function ReportOffer(): VNode | null {
  const { report } = state;
  const [answered, setAnswered] = useDraft('report-answered');
  if (!report || report.id === answered) return null;
  const done = (): void => setAnswered(report.id);
  return (
    <Banner
      tone="good"
      action={
        <button onClick={() => attempt(worker.takeReport(report.id).then(saveReport).then(done))}>Download</button>
      }
      onDismiss={done}
    >
      A masked {REPORT_FORMATS[report.format].name} report is ready.
    </Banner>
  );
}
