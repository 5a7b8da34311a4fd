import { Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { recall, remember } from '../../lib/client/remembered.ts';
import { announce } from '../../lib/client/toast.ts';
import { useDraft } from '../../lib/client/use-draft.ts';
import { useLoad, useSettled } from '../../lib/client/use-load.ts';
import { runTool } from '../../lib/client/use-tool.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { CUSTOM_CHECK_EXAMPLE, parseCustomCheck } from '../../lib/core/checks/custom.ts';
import { BUILT_IN_CHECKS } from '../../lib/core/checks/index.ts';
import { errorMessage } from '../../lib/core/errors.ts';
import { severity } from '../../lib/core/findings/finding.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { IconButton } from '../common/controls.tsx';
import { Confirm } from '../common/dialog.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { Form } from '../common/form.tsx';
import { Facts } from '../common/text.tsx';
import { SeverityLabel } from '../findings/labels.tsx';
import { CodeView } from '../viewer/code-view.tsx';

const WORST_FIRST = severity.options.flatMap((level) => BUILT_IN_CHECKS.filter((check) => check.severity === level));

export function CheckSettings(): VNode {
  return (
    <>
      <CustomChecks />
      <section class="stack">
        <h2>Built-in checks ({WORST_FIRST.length})</h2>
        <ul class="items" aria-label="Built-in checks">
          {WORST_FIRST.map(({ id, title, severity, cwe, description, remedy }) => (
            <li key={id}>
              <Disclosure
                summary={
                  <>
                    <SeverityLabel severity={severity} /> {title}
                  </>
                }
              >
                <Facts facts={{ Id: <code>{id}</code>, CWE: cwe && `CWE-${cwe}`, Flaw: description, Remedy: remedy }} />
              </Disclosure>
            </li>
          ))}
        </ul>
      </section>
    </>
  );
}

function CustomChecks(): VNode {
  const { value: checks, error } = useLoad(() => worker.listCustomChecks(), [state.findingsRevision]);
  /** The id of the check in the editor. A check's id starts with a letter, so `+` can stand for a new one. */
  const [editing, setEditing] = useDraft('check-editing');
  const [deleting, setDeleting] = useState<string>();
  const stored = checks?.find(({ id }) => id === editing);
  return (
    <section class="stack">
      <div class="row">
        <h2 class="grow">Custom checks</h2>
        <button onClick={() => setEditing('+')}>
          <Plus /> New check
        </button>
      </div>
      <ErrorBanner error={error} />
      {checks?.length === 0 && editing === '' && (
        <p class="hint">None yet. A custom check is a few patterns in JSON. New check starts from an example.</p>
      )}
      <ul class="items" aria-label="Custom checks" hidden={!checks?.length}>
        {checks?.map(({ id, title }) => (
          <li key={id} class="row">
            <div class="grow">
              {title} <code>{id}</code>
            </div>
            <button aria-label={`Edit ${id}`} onClick={() => setEditing(id)}>
              Edit
            </button>
            <IconButton icon={Trash2} label={`Delete ${id}`} onClick={() => setDeleting(id)} />
          </li>
        ))}
      </ul>
      {checks && (stored || editing === '+') && (
        <CheckEditor
          key={editing}
          name={editing}
          json={stored?.json ?? CUSTOM_CHECK_EXAMPLE}
          others={checks.filter((check) => check !== stored).map(({ id }) => id)}
          onClose={() => setEditing('')}
        />
      )}
      {deleting !== undefined && (
        <Confirm
          title="Delete this check?"
          action="Delete check"
          onConfirm={() => runTool('delete_check', { id: deleting })}
          onClose={() => setDeleting(undefined)}
        >
          <p>
            <code>{deleting}</code> stops running, and cannot be brought back. Its findings stay.
          </p>
        </Confirm>
      )}
    </section>
  );
}

function faultIn(json: string, takenIds: readonly string[]): string | undefined {
  try {
    const { id } = parseCustomCheck(json);
    return takenIds.includes(id)
      ? `id: Another check is called ${id}. Choose another id, or edit that one.`
      : undefined;
  } catch (error) {
    return errorMessage(error);
  }
}

interface EditorProps {
  name: string;
  json: string;
  /** The ids that saving must not overwrite. */
  others: readonly string[];
  onClose: () => void;
}

function CheckEditor({ name, json, others, onClose }: EditorProps): VNode {
  const [start] = useState(() => recall(`check/${name}`) ?? json);
  const [text, setText] = useState(start);
  const settled = useSettled(text);
  const fault = useMemo(() => faultIn(settled, others), [settled, others.join()]);

  function close(): void {
    remember(`check/${name}`, '');
    onClose();
  }

  async function save(): Promise<void> {
    if (faultIn(text, others) !== undefined) return;
    await runTool('save_check', { check: text });
    announce('Saved. It runs on new traffic. For the rest, use Scan stored traffic under Findings.');
    close();
  }

  return (
    <div class="card">
      <Form label="Custom check" onSubmit={save}>
        <div class="check-code framed column">
          <CodeView
            label="The check, as JSON"
            text={start}
            syntax="json"
            onEdit={(typed) => {
              remember(`check/${name}`, typed);
              setText(typed);
            }}
          />
        </div>
        {fault === undefined ? <Banner tone="good">This check is valid.</Banner> : <ErrorBanner error={fault} />}
        <p class="hint">
          Every condition must hold. Each has a regular expression that it <code>matches</code> or <code>lacks</code>,
          and a <code>part</code>: method, url, status, request.headers, request.body, response.headers or
          response.body. The last condition is the flaw, and those before it choose the exchanges to judge.
        </p>
        <div class="row end">
          <button type="button" onClick={close}>
            Discard changes
          </button>
          <button class="primary" aria-disabled={fault !== undefined}>
            Save check
          </button>
        </div>
      </Form>
    </div>
  );
}
