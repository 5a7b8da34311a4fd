import { ArrowLeft, Pencil, Trash2 } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { editFinding, editsOf } from '../../lib/client/findings.ts';
import { formatNumber, formatTimeWithZone } from '../../lib/client/format.ts';
import { closeFinding } from '../../lib/client/navigation.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { pageOf } from '../../lib/client/use-virtual-rows.ts';
import { capitalised } from '../../lib/client/words.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { Finding } from '../../lib/core/findings/finding.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { IconButton } from '../common/controls.tsx';
import { Confirm } from '../common/dialog.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { PagedList } from '../common/pager.tsx';
import { Abridged, Facts } from '../common/text.tsx';
import { Citation, withCitations } from '../traffic/citation.tsx';
import { CvssScore } from './cvss-score.tsx';
import { EvidenceList } from './evidence.tsx';
import { FindingActions } from './finding-actions.tsx';
import { FindingEditor } from './finding-editor.tsx';
import { FindingWord, SeverityLabel } from './labels.tsx';

export function FindingDetail({ id }: { id: number }): VNode {
  const { value: finding, error } = useLoad(() => worker.getFinding(id), [state.findingsRevision]);
  const [deleting, setDeleting] = useState(false);
  if (finding && editsOf(id)) return <FindingEditor finding={finding} />;
  const shown = error === undefined ? finding : undefined;
  return (
    <section class="column" aria-label={`Finding F${id}`}>
      <div class="toolbar">
        <IconButton icon={ArrowLeft} label="Back to the findings" onClick={closeFinding} />
        <b class="grow">F{id}</b>
        <IconButton icon={Pencil} label="Edit" disabled={!shown} onClick={() => editFinding(id, {})} />
        <IconButton icon={Trash2} label="Delete" disabled={!shown} onClick={() => setDeleting(true)} />
      </div>
      <ErrorBanner error={error} />
      <div class="scroll padded">{shown && <Body finding={shown} />}</div>
      {deleting && (
        <Confirm
          title={`Delete F${id}?`}
          action="Delete finding"
          onConfirm={() => worker.deleteFinding(id).then(closeFinding)}
          onClose={() => setDeleting(false)}
        >
          <p>
            This deletes <b>{finding?.title}</b> and its retests. It cannot be undone.
          </p>
          {finding?.cause && <p>The check may raise it again. To stop that, mark it as a false positive instead.</p>}
        </Confirm>
      )}
    </section>
  );
}

function Body({ finding }: { finding: Finding }): VNode {
  const { title, severity, status, cwe, cvss, author, cause, description, steps, remedy, retests } = finding;
  const latest = retests.at(-1);
  return (
    <div class="finding reading sections">
      <div class="stack">
        <h2>{title}</h2>
        <div class="row">
          <SeverityLabel severity={severity} />
          <FindingWord word={status} />
        </div>
        <FindingActions finding={finding} />
        <Facts
          facts={{
            'Last retest': latest && (
              <>
                <FindingWord word={latest.verdict} />: {withCitations(latest.reason, true)}
              </>
            ),
            Host: finding.host,
            Confidence: capitalised(finding.confidence),
            CWE: cwe && `CWE-${cwe}`,
            CVSS: cvss && (
              <>
                <CvssScore vector={cvss} /> <span class="mono">{cvss}</span>
              </>
            ),
            'Raised by': `${capitalised(author)}${cause ? ` (${cause.check})` : ''}`,
            Created: formatTimeWithZone(finding.createdAt),
            Changed: formatTimeWithZone(finding.updatedAt),
          }}
        />
      </div>
      <Part title="Description">{description && <p class="lines">{withCitations(description, true)}</p>}</Part>
      <Part title="Steps to reproduce">
        {steps.length > 0 && (
          <ol class="lines">
            {steps.map((step) => (
              <li>{withCitations(step, true)}</li>
            ))}
          </ol>
        )}
      </Part>
      <Part title="Remedy">{remedy && <p class="lines">{remedy}</p>}</Part>
      <Part title="Evidence">
        <EvidenceList evidence={finding.evidence} />
      </Part>
      <Part title="Retests">
        {retests.length > 0 &&
          retests.toReversed().map((retest) => (
            <Disclosure
              key={retest.at}
              startsOpen={retest === latest}
              summary={
                <>
                  <FindingWord word={retest.verdict} /> <span class="hint">{formatTimeWithZone(retest.at)}</span>
                </>
              }
            >
              <p class="lines">{withCitations(retest.reason, true)}</p>
              <EvidenceList evidence={retest.evidence} />
            </Disclosure>
          ))}
      </Part>
      <Places finding={finding} />
    </div>
  );
}

function Part({ title, children }: { title: string; children: ComponentChildren }): VNode | null {
  if (!children) return null;
  return (
    <section class="stack" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

function Places({ finding: { instances, moreInstances, updatedAt } }: { finding: Finding }): VNode {
  return (
    <Part title={`Places (${moreInstances ? 'the first ' : ''}${formatNumber(instances.length)})`}>
      <PagedList unit="places" load={(range) => pageOf(instances, range)} revision={updatedAt} empty={<></>}>
        {({ method, url, exchangeId }) => (
          <li key={exchangeId} class="mono">
            <Citation id={exchangeId} bare /> {method} <Abridged text={url} />
          </li>
        )}
      </PagedList>
    </Part>
  );
}
