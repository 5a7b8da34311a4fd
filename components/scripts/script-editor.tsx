import { ArrowLeft, Play, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { remember } from '../../lib/client/remembered.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { draftName, useScriptText } from '../../lib/client/use-script-text.ts';
import { runTool, useToolRun } from '../../lib/client/use-tool.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { SavedScript } from '../../lib/core/scripts/stored.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { IconButton } from '../common/controls.tsx';
import { Confirm } from '../common/dialog.tsx';
import { drawExact, LongText } from '../common/text.tsx';
import { ToolOutcome } from '../tasks/tool-outcome.tsx';
import { CodeView } from '../viewer/code-view.tsx';

/** No model pays for what the tester reads. */
const RESULT_TOKENS = 50_000;

export function ScriptEditor({ name, onClose }: { name: string; onClose: () => void }): VNode {
  const { value: script, error } = useLoad(() => worker.getScript(name), [state.shelfRevision]);
  return script ? <Editor script={script} onClose={onClose} /> : <ErrorBanner error={error} />;
}

function Editor({ script, onClose }: { script: SavedScript; onClose: () => void }): VNode {
  const { name } = script;
  const { text, start, edit } = useScriptText(name, script.code);
  const [args, setArgs] = useState('');
  const [deleting, setDeleting] = useState(false);
  /** The text that the tester is asked to vouch for, which stays put even if the script changes meanwhile. */
  const [vouching, setVouching] = useState<string>();
  const run = useToolRun();
  const isSaved = text === script.code;

  async function save(): Promise<void> {
    if (!isSaved) await runTool('save_script', { name, code: text });
  }

  function saveAndRun(): void {
    run.start(() => save().then(() => runTool('run_script', { name, args, max_tokens: RESULT_TOKENS })));
  }

  async function remove(): Promise<void> {
    await worker.deleteScript(name);
    remember(draftName(name), '');
    onClose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || (event.key !== 'Enter' && event.key !== 's')) return;
    event.preventDefault();
    if (event.key === 'Enter') saveAndRun();
    else attempt(save());
  }

  return (
    <section class="script-editor column" aria-label={`Script ${name}`} onKeyDown={onKeyDown}>
      <div class="toolbar">
        <IconButton icon={ArrowLeft} label="Back to the scripts" onClick={onClose} />
        <h2 class="grow clip">{name}</h2>
        <IconButton icon={Trash2} label="Delete the script" onClick={() => setDeleting(true)} />
        <button disabled={isSaved} title="Ctrl+S" onClick={() => attempt(save())}>
          {isSaved ? 'Saved' : 'Save'}
        </button>
        <button class="primary" aria-disabled={run.busy} title="Save and run (Ctrl+Enter)" onClick={saveAndRun}>
          <Play /> Run
        </button>
      </div>
      {!script.trusted && (
        <Banner
          tone="warn"
          action={<button onClick={() => attempt(save().then(() => setVouching(text)))}>Trust…</button>}
        >
          Somebody else wrote this, so its calls ask as the agent’s would.
        </Banner>
      )}
      <CodeView key={start.round} label="Text of the script" text={start.text} syntax="javascript" onEdit={edit} />
      <div class="script-run stack">
        <input
          class="mono"
          aria-label="Arguments"
          placeholder='Arguments, such as {"query": "status:500"}'
          spellcheck={false}
          value={args}
          onInput={({ currentTarget }) => setArgs(currentTarget.value)}
        />
        <ToolOutcome run={run} waiting="Running… Stop ends it." />
      </div>
      {vouching !== undefined && (
        <Confirm
          title="Trust this script?"
          action="Trust script"
          onConfirm={() => worker.trustScript(name, vouching)}
          onClose={() => setVouching(undefined)}
        >
          <p>When you run it, no call of its will ask, not even one that changes the scope. Read all of it first.</p>
          <LongText text={vouching} draw={drawExact} />
        </Confirm>
      )}
      {deleting && (
        <Confirm title={`Delete ${name}?`} action="Delete script" onConfirm={remove} onClose={() => setDeleting(false)}>
          <p>It cannot be undone.</p>
        </Confirm>
      )}
    </section>
  );
}
