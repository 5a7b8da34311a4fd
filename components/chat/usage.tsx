import { Gauge } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { chatStatus, sessionId } from '../../lib/client/chat.ts';
import { formatNumber } from '../../lib/client/format.ts';
import type { FormFields } from '../../lib/client/rules-form.ts';
import { worker } from '../../lib/client/worker.ts';
import { NO_USAGE } from '../../lib/core/chat.ts';
import { limits as limitsSchema, type Usage } from '../../lib/protocol/sessions.ts';
import { Dialog } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';
import { Facts } from '../common/text.tsx';

const compact = new Intl.NumberFormat('en', { notation: 'compact' });
const percent = new Intl.NumberFormat('en', { style: 'percent' });

function share(part: number, whole: number): string {
  return `${formatNumber(part)} of ${formatNumber(whole)}`;
}

export function UsageButton(): VNode {
  const [open, setOpen] = useState(false);
  const { usage = NO_USAGE } = chatStatus.value;
  const { inputTokens, outputTokens, context } = usage;
  return (
    <>
      <button class="plain hint usage" title="Tokens used, and how full the window is" onClick={() => setOpen(true)}>
        <Gauge />
        <span class="unseen-label">Usage:</span>
        {compact.format(inputTokens + outputTokens)}
        {context && ` · ${percent.format(context.tokens / context.window)}`}
      </button>
      {open && <UsageDialog usage={usage} onClose={() => setOpen(false)} />}
    </>
  );
}

function UsageDialog({ usage, onClose }: { usage: Usage; onClose: () => void }): VNode {
  const { context, limits, spent } = usage;
  // A reply that arrives meanwhile must not undo what the tester is typing.
  const [shown] = useState(limits);
  async function save(field: FormFields): Promise<void> {
    const changed = { tokens: Number(field('tokens')), steps: Number(field('steps')) };
    await worker.updateSession(sessionId.value, { limits: changed });
    onClose();
  }
  const cap = (name: keyof typeof limits): VNode => (
    <input
      type="number"
      name={name}
      defaultValue={shown[name]}
      min={limitsSchema.shape[name].minValue ?? undefined}
      max={limitsSchema.shape[name].maxValue ?? undefined}
      required
    />
  );
  return (
    <Dialog title="Usage in this session" onClose={onClose}>
      <Facts
        facts={{
          'Tokens in': formatNumber(usage.inputTokens),
          'Of those, cached': formatNumber(usage.cachedTokens),
          'Tokens out': formatNumber(usage.outputTokens),
          'Context window': context && share(context.tokens, context.window),
        }}
      />
      {context && <progress aria-label="Context window" value={context.tokens} max={context.window} />}
      <p class="hint">Where the model reports no counts, these are estimates. At either cap the agent pauses.</p>
      <Form label="Caps" onSubmit={save}>
        <Field label="Token cap" hint={`${share(spent.tokens, limits.tokens)} used. Cached tokens do not count.`}>
          {cap('tokens')}
        </Field>
        <Field label="Step cap" hint={`${share(spent.steps, limits.steps)} replies since you last wrote.`}>
          {cap('steps')}
        </Field>
        <div class="row end">
          <button class="primary">Save caps</button>
        </div>
      </Form>
    </Dialog>
  );
}
