import type { VNode } from 'preact';
import { formatZone, toTimeInput } from '../../lib/client/format.ts';
import { type FormFields, readRules } from '../../lib/client/rules-form.ts';
import { announce } from '../../lib/client/toast.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { Field, Form } from '../common/form.tsx';

async function save(field: FormFields): Promise<void> {
  await worker.updateEngagement({ rules: readRules(field) });
  announce('Saved.');
}

export function RulesSettings(): VNode {
  const { rules } = state.engagement;
  return (
    <Form key={JSON.stringify(rules)} label="Rules of engagement" onSubmit={save}>
      <section class="card stack">
        <h2>Pace</h2>
        <div class="fields">
          <Field label="Requests a second" hint="Over all hosts, evenly spaced.">
            <input
              type="number"
              name="requestsPerSecond"
              step="any"
              max={1_000_000}
              defaultValue={rules.requestsPerSecond}
              required
            />
          </Field>
          <Field label="In flight per host" hint="Waiting for a response at once.">
            <input
              type="number"
              name="inFlightPerHost"
              min={1}
              max={100}
              defaultValue={rules.inFlightPerHost}
              required
            />
          </Field>
          <Field label="Requests per job" hint="A job pauses here; more always asks.">
            <input type="number" name="maxRequests" min={1} max={1_000_000} defaultValue={rules.maxRequests} required />
          </Field>
        </div>
        <label class="row">
          <input type="checkbox" name="backOff" defaultChecked={rules.backOff} /> Back off after a 429 or 503 response
        </label>
      </section>
      <section class="card stack">
        <h2>Identification</h2>
        <Field
          label="Identifying header"
          hint="Optional. Added to every request that Sidescope sends, so the client can tell it is you."
        >
          <input
            name="identifyingHeader"
            class="mono"
            placeholder="X-Pentest: your-name"
            defaultValue={rules.identifyingHeader ?? ''}
          />
        </Field>
      </section>
      <section class="card stack">
        <h2>Testing window</h2>
        <p class="hint">
          Optional. Nothing is sent outside it. Times are this computer’s, now {formatZone(Date.now())}.
        </p>
        <div class="fields">
          <Field label="Not before">
            <input type="datetime-local" name="notBefore" defaultValue={toTimeInput(rules.notBefore)} />
          </Field>
          <Field label="Not after">
            <input type="datetime-local" name="notAfter" defaultValue={toTimeInput(rules.notAfter)} />
          </Field>
        </div>
        <div class="fields">
          <Field label="Each day from">
            <input type="time" name="dailyFrom" defaultValue={rules.dailyHours?.from ?? ''} />
          </Field>
          <Field label="Each day until">
            <input type="time" name="dailyUntil" defaultValue={rules.dailyHours?.until ?? ''} />
          </Field>
        </div>
      </section>
      <div class="row end">
        <button class="primary">Save</button>
      </div>
    </Form>
  );
}
