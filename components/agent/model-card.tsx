import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FormFields } from '../../lib/client/rules-form.ts';
import { announce } from '../../lib/client/toast.ts';
import { worker } from '../../lib/client/worker.ts';
import { contextWindow, type ModelStatus } from '../../lib/protocol/model.ts';
import { Select } from '../common/controls.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { Field, Form } from '../common/form.tsx';

export function ModelCard({ model }: { model: ModelStatus }): VNode {
  const { current, providers, editable } = model;
  const [chosen, setChosen] = useState(current?.provider);
  const provider = providers.find(({ id }) => id === chosen) ?? providers[0];
  if (!editable || provider === undefined) {
    return (
      <section class="card stack">
        <h2>Model</h2>
        <p>
          {current ? `The agent uses ${current.provider}:${current.name}.` : 'The agent server has no model yet.'} Only
          whoever runs the server can change that, by restarting it with <code>SIDESCOPE_MODEL</code> and the provider’s
          key variable.
        </p>
      </section>
    );
  }
  const saved = current?.provider === provider.id ? current : undefined;
  const isHosted = provider.needsKey && !provider.needsUrl;
  const isUsual = (saved?.url ?? provider.defaultUrl) === provider.defaultUrl && saved?.contextWindow === undefined;

  const save = async (field: FormFields): Promise<void> => {
    const [name, url, key] = [field('name').trim(), field('url').trim(), field('key').trim()];
    const size = field('window');
    await worker.saveModel({
      provider: provider.id,
      name,
      url: url || undefined,
      key: key || undefined,
      contextWindow: size === '' ? undefined : Number(size),
    });
    announce(`The agent now uses ${name}.`);
  };
  return (
    <section class="card">
      <Form label="Set up the model" resets onSubmit={save}>
        <h2>{current === null ? 'Choose a model' : 'Model'}</h2>
        <p class="hint">
          The agent server keeps these, and the key is never stored in the browser. Slash commands work without a model.
        </p>
        <Field label="Provider">
          <Select
            label="Provider"
            value={provider.id}
            options={providers.map(({ id, label }) => [id, label])}
            onChange={setChosen}
          />
        </Field>
        <div key={provider.id} class="stack">
          <Field label="Model name">
            <input
              name="name"
              defaultValue={saved?.name ?? (isHosted ? provider.exampleModel : undefined)}
              placeholder={provider.exampleModel}
              required
            />
          </Field>
          <Field label={provider.needsKey ? 'API key' : 'API key (optional)'}>
            <input
              type="password"
              name="key"
              placeholder={saved?.hasKey ? 'Leave empty to keep the saved key' : undefined}
              required={provider.needsKey && !saved?.hasKey}
            />
          </Field>
          <Disclosure summary="Address and context size" startsOpen={!isHosted || !isUsual} holdsFields>
            <Field label={provider.needsUrl ? 'Base URL' : 'Base URL (optional)'}>
              <input
                type="url"
                name="url"
                defaultValue={saved?.url ?? provider.defaultUrl}
                required={provider.needsUrl}
              />
            </Field>
            <Field
              label="Context window in tokens (optional)"
              hint="A small window gets a shorter prompt and fewer tools at first. Long sessions are summarised to fit."
            >
              <input
                type="number"
                name="window"
                defaultValue={saved?.contextWindow}
                placeholder={String(provider.defaultWindow)}
                min={contextWindow.minValue ?? undefined}
                max={contextWindow.maxValue ?? undefined}
              />
            </Field>
          </Disclosure>
        </div>
        <div class="row end">
          <button class="primary">Save model</button>
        </div>
      </Form>
    </section>
  );
}
