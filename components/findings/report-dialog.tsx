import { Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { saveReport } from '../../lib/client/windows.ts';
import { formatCount } from '../../lib/client/format.ts';
import { REPORT_FORMATS } from '../../lib/client/words.ts';
import { worker } from '../../lib/client/worker.ts';
import type { FindingRow } from '../../lib/core/findings/findings-api.ts';
import { type ReportFormat, reportFormat } from '../../lib/protocol/report.ts';
import { Banner } from '../common/banner.tsx';
import { Select, Switch } from '../common/controls.tsx';
import { Dialog } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';

export function ReportDialog({ findings, onClose }: { findings: readonly FindingRow[]; onClose: () => void }): VNode {
  const [format, setFormat] = useState<ReportFormat>('html');
  const [masked, setMasked] = useState(true);
  const [drafts, setDrafts] = useState(true);
  const count = (wanted: FindingRow['status']): number => findings.filter(({ status }) => status === wanted).length;
  return (
    <Dialog title="Report" onClose={onClose}>
      <Form
        label="Report"
        onSubmit={() => worker.buildReport(format, { masked, drafts }).then(saveReport).then(onClose)}
      >
        <Field label="Format" hint={REPORT_FORMATS[format].use}>
          <Select
            label="Format"
            value={format}
            options={reportFormat.options.map((option) => [option, REPORT_FORMATS[option].name])}
            onChange={setFormat}
          />
        </Field>
        <Switch on={drafts} onChange={setDrafts}>
          Include drafts
        </Switch>
        <Switch on={masked} onChange={setMasked}>
          Mask secrets
        </Switch>
        {!masked && (
          <Banner tone="warn">
            The report will hold real cookies, tokens and passwords. Whoever reads it may be able to sign in with them.
          </Banner>
        )}
        <p class="hint" role="status">
          {formatCount(count('confirmed'), 'confirmed finding')}
          {drafts && ` and ${formatCount(count('draft'), 'draft')}`}. False positives are left out.
        </p>
        <div class="row end">
          <button class="primary">
            <Download /> Download
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
