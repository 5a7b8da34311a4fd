import { ArrowLeft } from 'lucide-preact';
import type { TargetedEvent, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { BLANK_FORM, toForm } from '../../lib/client/finding-form.ts';
import { discardEdits, editFinding, editsOf, saveFinding } from '../../lib/client/findings.ts';
import { closeFinding } from '../../lib/client/navigation.ts';
import { useFocusOnShow } from '../../lib/client/use-focus.ts';
import { capitalised } from '../../lib/client/words.ts';
import { confidence, type Finding, severity } from '../../lib/core/findings/finding.ts';
import { IconButton, Select } from '../common/controls.tsx';
import { Confirm } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';
import { CvssScore } from './cvss-score.tsx';
import { EvidenceEditor } from './evidence-editor.tsx';

type TextField = 'title' | 'cwe' | 'cvss' | 'description' | 'steps' | 'remedy';
type Typing = TargetedEvent<HTMLInputElement | HTMLTextAreaElement>;

/** With no finding, it writes a new one. */
export function FindingEditor({ finding }: { finding?: Finding }): VNode {
  const key = finding?.id ?? 'new';
  const edits = editsOf(key) ?? {};
  const form = { ...(finding ? toForm(finding) : BLANK_FORM), ...edits };
  const title = finding ? `Edit F${finding.id}` : 'New finding';
  const [discarding, setDiscarding] = useState(false);
  const first = useFocusOnShow<HTMLInputElement>();
  const bind = (name: TextField): { value: string; onInput: (event: Typing) => void } => ({
    value: form[name],
    onInput: ({ currentTarget }) => editFinding(key, { [name]: currentTarget.value }),
  });

  async function discard(): Promise<void> {
    discardEdits(key);
    if (!finding) closeFinding();
  }

  return (
    <section class="column" aria-label={title}>
      <div class="toolbar">
        <IconButton icon={ArrowLeft} label="Back to the findings" onClick={closeFinding} />
        <h2 class="grow clip">{title}</h2>
        <span class="hint">Kept here until you save</span>
      </div>
      <div class="scroll padded">
        <div class="reading">
          <Form label={title} onSubmit={() => saveFinding(key)}>
            <Field label="Title">
              <input ref={first} {...bind('title')} maxLength={300} required />
            </Field>
            <div class="row">
              <Field label="Severity">
                <Select
                  label="Severity"
                  value={form.severity}
                  options={severity.options.map((option) => [option, capitalised(option)])}
                  onChange={(chosen) => editFinding(key, { severity: chosen })}
                />
              </Field>
              <Field label="Confidence">
                <Select
                  label="Confidence"
                  value={form.confidence}
                  options={confidence.options.map((option) => [option, capitalised(option)])}
                  onChange={(chosen) => editFinding(key, { confidence: chosen })}
                />
              </Field>
              <Field label="CWE">
                <input {...bind('cwe')} />
              </Field>
            </div>
            <Field label="CVSS vector">
              <input {...bind('cvss')} class="mono" placeholder="CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:N/A:N" />
            </Field>
            {form.cvss.trim() !== '' && (
              <p class="hint" role="status">
                <CvssScore vector={form.cvss} />
              </p>
            )}
            <Field label="Description">
              <textarea {...bind('description')} class="growing" spellcheck />
            </Field>
            <Field label="Steps to reproduce" hint="One step a line">
              <textarea {...bind('steps')} class="growing" spellcheck />
            </Field>
            <Field label="Remedy">
              <textarea {...bind('remedy')} class="growing" spellcheck />
            </Field>
            <EvidenceEditor findingKey={key} evidence={form.evidence} />
            <div class="row end">
              <button type="button" onClick={() => (Object.keys(edits).length > 0 ? setDiscarding(true) : discard())}>
                Cancel
              </button>
              <button class="primary">Save finding</button>
            </div>
          </Form>
        </div>
      </div>
      {discarding && (
        <Confirm
          title="Discard what you typed?"
          action="Discard"
          onConfirm={discard}
          onClose={() => setDiscarding(false)}
        >
          <p>{finding ? `F${finding.id} stays as it was last saved.` : 'This finding has not been saved.'}</p>
        </Confirm>
      )}
    </section>
  );
}
