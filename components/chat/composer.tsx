import { ArrowUp, Paperclip } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Tool } from '../../lib/catalog/index.ts';
import { attachFiles } from '../../lib/client/actions.ts';
import { draft, isOutside, openedSession, sessionId, setDraft, submitDraft } from '../../lib/client/chat.ts';
import { isCommand } from '../../lib/client/command-words.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { state } from '../../lib/client/worker.ts';
import { errorMessage } from '../../lib/core/errors.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { FilePicker, IconButton } from '../common/controls.tsx';
import { lazy } from '../common/lazy.tsx';
import { AttachmentChips } from './attachment-chips.tsx';
import { completionId, Completions, COMPLETIONS_ID } from './command-help.tsx';

const ArgumentHints = lazy(async () => (await import('./argument-hints.tsx')).ArgumentHints);
const COMPOSER_ID = 'composer';

export function focusComposer(): void {
  document.getElementById(COMPOSER_ID)?.focus();
}

function agentName(): string | undefined {
  return isOutside.value
    ? `Outside agent ${URL.parse(state.outsideAgent?.url ?? '')?.host ?? ''}`
    : state.model?.current?.name;
}

export function Composer(): VNode {
  const text = draft.value;
  const box = useRef<HTMLTextAreaElement>(null);
  const sending = useRef(false);
  const [error, setError] = useState<string>();
  const [steps, setSteps] = useState(0);
  const [helpClosed, setHelpClosed] = useState(false);
  // The catalog is most of the panel's code, so it follows the first paint.
  const { value: commands } = useLoad(() => import('../../lib/client/slash-command.ts'), []);
  const named = commands?.commandTool(text);
  const offered = helpClosed || !commands ? [] : commands.completions(text);
  const active = offered.at(steps % offered.length);
  const hinted = helpClosed || active ? undefined : named;
  const running = openedSession.value?.running;
  const empty = text.trim() === '' && state.attachments.length === 0;

  useLayoutEffect(() => {
    // The arrow keys move along the tabs, and must keep the focus there.
    if (!document.activeElement?.matches('[role=tab]:focus-visible')) box.current?.focus();
  }, [sessionId.value, state.attachments.length]);

  function edit(value: string): void {
    setDraft(value);
    setError(undefined);
    setSteps(0);
    setHelpClosed(false);
  }

  function complete(tool: Tool): void {
    edit(`/${tool.name} `);
  }

  async function send(): Promise<void> {
    if (empty || sending.current) return;
    sending.current = true;
    setError(undefined);
    await submitDraft().catch((failure: unknown) => setError(errorMessage(failure)));
    sending.current = false;
  }

  function keyAction({ key, shiftKey }: KeyboardEvent): (() => unknown) | undefined {
    if (shiftKey) return undefined;
    if (key === 'Escape') return () => setHelpClosed(true);
    if (active === undefined) return key === 'Enter' ? send : undefined;
    if (key === 'Enter') return active === named ? send : () => complete(active);
    if (key === 'Tab') return () => complete(active);
    if (key === 'ArrowDown') return () => setSteps(steps + 1);
    return key === 'ArrowUp' ? () => setSteps(steps - 1) : undefined;
  }

  return (
    <div class="composer stack">
      {active && <Completions tools={offered} active={active} onPick={complete} />}
      {hinted && <ArgumentHints tool={hinted} />}
      <ErrorBanner error={error} />
      <div class="composer-box">
        <AttachmentChips />
        <textarea
          ref={box}
          id={COMPOSER_ID}
          class={isCommand(text) ? 'mono' : undefined}
          aria-label="Message"
          aria-autocomplete="list"
          aria-controls={active && COMPLETIONS_ID}
          aria-activedescendant={active && completionId(active)}
          placeholder={running ? 'Queue a message for the agent' : 'Ask about the target, or type / for tools'}
          spellcheck={false}
          value={text}
          onInput={({ currentTarget }) => edit(currentTarget.value)}
          onKeyDown={(event) => {
            const action = event.isComposing ? undefined : keyAction(event);
            if (action === undefined) return;
            event.preventDefault();
            action();
          }}
          onPaste={(event) => {
            // A copy from a document may carry a picture of itself beside its text.
            const { files, types } = event.clipboardData ?? new DataTransfer();
            if (files.length === 0 || (types.includes('text/plain') && files[0]?.type.startsWith('image/'))) return;
            event.preventDefault();
            attachFiles(files);
          }}
        />
        <div class="row">
          <FilePicker multiple onPick={attachFiles}>
            {(pick) => <IconButton icon={Paperclip} label="Attach text files" onClick={pick} />}
          </FilePicker>
          <span class="grow clip hint">{isCommand(text) ? 'Runs at once, without the model' : agentName()}</span>
          <button class="icon primary" aria-label="Send" title="Send (Enter)" disabled={empty} onClick={send}>
            <ArrowUp />
          </button>
        </div>
      </div>
    </div>
  );
}
