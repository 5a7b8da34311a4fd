import { Copy, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { recallSteps, runChain, STEP_CHOICES, type StepOutput } from '../../lib/client/decoder.ts';
import { formatSize } from '../../lib/client/format.ts';
import { recall, remember } from '../../lib/client/remembered.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { copyText } from '../../lib/client/windows.ts';
import type { CodecStep } from '../../lib/core/codec-steps.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { IconButton, Select } from '../common/controls.tsx';
import { Field } from '../common/form.tsx';
import { drawExact, LongText } from '../common/text.tsx';

export function DecoderView(): VNode {
  const [input, setInput] = useState(() => recall('decoder/input') ?? '');
  const [steps, setSteps] = useState(recallSteps);
  const { value: { outputs = [], failure } = {} } = useLoad(() => runChain(input, steps), [input, steps]);

  function changeSteps(changed: CodecStep[]): void {
    setSteps(changed);
    remember('decoder/steps', changed.join(' '));
  }

  return (
    <div class="scroll padded">
      <div class="reading sections">
        <Field label="Text to decode or encode">
          <textarea
            class="mono"
            rows={5}
            placeholder="Paste a value, then choose a step below. It stays in this browser."
            spellcheck={false}
            value={input}
            onInput={({ currentTarget: { value } }) => {
              setInput(value);
              remember('decoder/input', value);
            }}
          />
        </Field>
        {steps.map((step, index) => (
          <section key={index} class="stack" aria-label={`Step ${index + 1}`}>
            <div class="row tight">
              <Select
                label={`Step ${index + 1}`}
                value={step}
                options={STEP_CHOICES}
                onChange={(chosen) => changeSteps(steps.with(index, chosen))}
              />
              <About output={outputs[index]} />
              <IconButton
                icon={X}
                label={`Remove step ${index + 1}`}
                onClick={() => changeSteps(steps.toSpliced(index, 1))}
              />
            </div>
            {outputs[index] && <LongText text={outputs[index].text} draw={drawExact} />}
            {index === outputs.length && input !== '' && <ErrorBanner error={failure} />}
          </section>
        ))}
        <section class="stack" aria-label="Add a step">
          <p class="hint">{steps.length === 0 ? 'First step' : 'Next step, on the output above'}</p>
          <div class="row wrap tight">
            {STEP_CHOICES.map(([step, name]) => (
              <button key={step} onClick={() => changeSteps([...steps, step])}>
                {name}
              </button>
            ))}
          </div>
        </section>
      </div>
    </div>
  );
}

function About({ output }: { output: StepOutput | undefined }): VNode {
  if (output === undefined) return <span class="grow" />;
  return (
    <>
      <span class="grow clip hint">
        {formatSize(output.size)}
        {output.isHex && ', shown in hex'}
      </span>
      <IconButton icon={Copy} label="Copy this output" onClick={() => attempt(copyText(output.text), 'Copied.')} />
    </>
  );
}
