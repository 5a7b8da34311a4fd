import { Upload } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount } from '../../lib/client/format.ts';
import { previewImport, readScopeFile, type Skipped } from '../../lib/client/scope-files.ts';
import { announce, attempt } from '../../lib/client/toast.ts';
import { useLoad, useSettled } from '../../lib/client/use-load.ts';
import { worker } from '../../lib/client/worker.ts';
import type { ScopePreview } from '../../lib/core/scope/import.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { FilePicker } from '../common/controls.tsx';
import { Form } from '../common/form.tsx';
import { Abridged } from '../common/text.tsx';
import { RuleList } from './rule-list.tsx';

export function ScopeImport(): VNode {
  const [typed, setTyped] = useState('');
  const text = useSettled(typed);
  const { value, error } = useLoad(
    async () => (text.trim() === '' ? undefined : { text, preview: await previewImport(text) }),
    [text],
  );
  return (
    <section class="stack" aria-label="Import">
      <div class="row">
        <h3 class="grow">Import</h3>
        <FilePicker onPick={([file]) => file && attempt(readScopeFile(file).then(setTyped))}>
          {(pick) => (
            <button onClick={pick}>
              <Upload /> Choose a file
            </button>
          )}
        </FilePicker>
      </div>
      <textarea
        class="mono"
        rows={5}
        aria-label="Scope to import"
        placeholder="Paste a list, Burp options JSON, a ZAP context or a HackerOne CSV. You see a preview before anything changes."
        spellcheck={false}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <ErrorBanner error={error} />
      {value?.text === typed && <Preview preview={value.preview} onAdded={() => setTyped('')} />}
    </section>
  );
}

function Preview({
  preview: { format, rules, skipped },
  onAdded,
}: {
  preview: ScopePreview;
  onAdded: () => void;
}): VNode {
  const { lost = [], other = [] } = Object.groupBy(skipped, ({ effect }) => (effect === 'exclude' ? 'lost' : 'other'));
  async function add(): Promise<void> {
    await worker.addRules(rules);
    announce(`Added ${formatCount(rules.length, 'rule')}.`);
    onAdded();
  }
  return (
    <div class="card">
      <Form label="Import preview" onSubmit={add}>
        <p class="hint">Read as: {format}</p>
        {lost.length > 0 && (
          <Banner tone="bad">
            <b>{formatCount(lost.length, 'exclusion')} could not be read, and will not be enforced.</b> Rewrite each as
            a rule, or what it names may end up in scope.
            <SkippedList skipped={lost} />
          </Banner>
        )}
        <RuleList rules={rules} effect="include" />
        <RuleList rules={rules} effect="exclude" />
        {other.length > 0 && (
          <div>
            <h4>Skipped · {formatCount(other.length, 'line')}</h4>
            <SkippedList skipped={other} />
          </div>
        )}
        {rules.length === 0 && <p>No rules were found. Write one host or URL on each line.</p>}
        {rules.length > 0 && lost.length > 0 && (
          <label class="row">
            <input type="checkbox" required /> Import without {lost.length === 1 ? 'the exclusion' : 'the exclusions'}{' '}
            that could not be read
          </label>
        )}
        <div class="row end">
          <button class="primary" disabled={rules.length === 0}>
            Add {formatCount(rules.length, 'rule')}
          </button>
        </div>
      </Form>
    </div>
  );
}

const LISTED_SKIPS = 500;

export function SkippedList({ skipped }: { skipped: Skipped }): VNode {
  return (
    <ul class="skipped">
      {skipped.slice(0, LISTED_SKIPS).map(({ text, reason }) => (
        <li>
          <div class="mono">
            <Abridged text={text} />
          </div>
          <div class="hint">{reason}</div>
        </li>
      ))}
      {skipped.length > LISTED_SKIPS && <li>…and {formatCount(skipped.length - LISTED_SKIPS, 'more line')}.</li>}
    </ul>
  );
}
