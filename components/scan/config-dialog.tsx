import type { VNode } from 'preact';
import type { FormFields } from '../../lib/client/rules-form.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { runTool } from '../../lib/client/use-tool.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { DEFAULT_CRAWL_LIMITS } from '../../lib/core/crawl/plan.ts';
import { ACTIVE_CHECK_IDS, type ScanConfig } from '../../lib/core/scan/stored.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { Dialog } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';

interface ConfigDialogProps {
  /** A new one has no name. */
  config: ScanConfig;
  onSaved: (name: string) => void;
  onClose: () => void;
}

export function ConfigDialog({ config, onSaved, onClose }: ConfigDialogProps): VNode {
  const { value: checks = [], error } = useLoad(() => worker.listActiveChecks(), []);
  const limits = [
    ['max_pages', 'Most pages', config.maxPages, DEFAULT_CRAWL_LIMITS.max_pages],
    ['max_depth', 'Most links deep', config.maxDepth, DEFAULT_CRAWL_LIMITS.max_depth],
    ['max_requests', 'Pause after requests', config.maxRequests, state.engagement.rules.maxRequests],
  ] as const;

  async function save(field: FormFields): Promise<void> {
    const name = field('name').trim();
    const chosen = ACTIVE_CHECK_IDS.filter((id) => field(id) !== '');
    const limit = (key: string): number | undefined => (field(key) === '' ? undefined : Number(field(key)));

    await runTool('save_scan_config', {
      name,
      checks: chosen.length < ACTIVE_CHECK_IDS.length ? chosen : undefined,
      skip: field('skip').match(/[^\s,;]+/g) ?? undefined,
      max_pages: limit('max_pages'),
      max_depth: limit('max_depth'),
      max_requests: limit('max_requests'),
    });
    onSaved(name);
    onClose();
  }

  return (
    <Dialog title="Scan configuration" onClose={onClose}>
      <Form label="Scan configuration" onSubmit={save}>
        <Field label="Name">
          <input name="name" required autofocus maxLength={60} defaultValue={config.name} />
        </Field>
        <div role="group" aria-label="Checks">
          <p>Checks</p>
          <ErrorBanner error={error} />
          <div class="scan-checks">
            {checks.map(({ id, title, impact }) => (
              <label key={id} class="row tight" title={impact}>
                <input type="checkbox" name={id} defaultChecked={config.checks?.includes(id) ?? true} />
                {title}
              </label>
            ))}
          </div>
        </div>
        <Field label="Inputs to leave alone" hint="Names of parameters, cookies and headers.">
          <input name="skip" placeholder="locale, theme" defaultValue={config.skip?.join(', ')} />
        </Field>
        <div class="fields">
          {limits.map(([name, label, value, usual]) => (
            <Field key={name} label={label}>
              <input name={name} type="number" min={0} placeholder={String(usual)} defaultValue={value} />
            </Field>
          ))}
        </div>
        <div class="row end">
          <button class="primary">Save</button>
        </div>
      </Form>
    </Dialog>
  );
}
