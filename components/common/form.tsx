import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { FormFields } from '../../lib/client/rules-form.ts';
import { errorMessage } from '../../lib/core/errors.ts';
import { ErrorBanner } from './banner.tsx';

interface FormProps {
  label: string;
  /** Empties the fields after a success. A failure always keeps what was typed. */
  resets?: boolean;
  onSubmit: (field: FormFields) => Promise<unknown>;
  children: ComponentChildren;
}

export function Form({ label, resets, onSubmit, children }: FormProps): VNode {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (error !== undefined) element.current?.lastElementChild?.scrollIntoView({ block: 'nearest' });
  }, [error]);

  async function submit(form: HTMLFormElement, submitter: HTMLElement | null): Promise<void> {
    const data = new FormData(form, submitter);
    setBusy(true);
    setError(undefined);
    try {
      await onSubmit((name) => {
        const value = data.get(name);
        return typeof value === 'string' ? value : '';
      });
      if (resets) form.reset();
    } catch (failure) {
      setError(errorMessage(failure));
    }
    setBusy(false);
  }

  return (
    <form
      ref={element}
      class="stack"
      aria-label={label}
      aria-busy={busy}
      autocomplete="off"
      spellcheck={false}
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) void submit(event.currentTarget, event.submitter);
      }}
    >
      {children}
      <ErrorBanner error={error} />
    </form>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  children: ComponentChildren;
}

export function Field({ label, hint, children }: FieldProps): VNode {
  return (
    <div class="field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint !== undefined && <p class="hint">{hint}</p>}
    </div>
  );
}
