import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useIdentities } from '../../lib/client/access.ts';
import { formatCount, formatDuration } from '../../lib/client/format.ts';
import { useDraft } from '../../lib/client/use-draft.ts';
import { useLoad, useSettled } from '../../lib/client/use-load.ts';
import { useCheckedQuery } from '../../lib/client/use-query.ts';
import { runTool } from '../../lib/client/use-tool.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { ScanTool } from '../../lib/core/crawl/api.ts';
import type { ScanConfig } from '../../lib/core/scan/stored.ts';
import { Banner } from '../common/banner.tsx';
import { Segmented, Select, Switch } from '../common/controls.tsx';
import { Confirm } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';
import { QueryField } from '../traffic/query-field.tsx';
import { ConfigChoice } from './config-choice.tsx';
import { ConfigDialog } from './config-dialog.tsx';

const KINDS: readonly (readonly [ScanTool, string])[] = [
  ['crawl', 'Crawl'],
  ['audit_requests', 'Audit'],
  ['crawl_and_audit', 'Crawl and audit'],
];

const ABOUT: Record<ScanTool, string> = {
  crawl: 'Explores a site in Sidescope’s own tab, and fills the site map.',
  audit_requests: 'Tests the inputs of recorded requests with harmless markers.',
  crawl_and_audit: 'Explores a site, and then tests the inputs that it found.',
};

/** Until the tester types, it is the site that they last browsed. */
function useStartUrl(): [url: string, setUrl: (url: string) => void] {
  const [draft, setDraft] = useDraft('scan/url');
  const [typed, setTyped] = useState(draft !== '');
  const { value } = useLoad(
    () => worker.listTraffic({ query: 'source:browser type:document' }, { offset: 0, limit: 1 }),
    [],
  );
  const origin = URL.parse(value?.rows[0]?.url ?? '')?.origin;
  return [
    typed || origin === undefined ? draft : `${origin}/`,
    (url) => {
      setTyped(true);
      setDraft(url);
    },
  ];
}

export function ScanForm(): VNode {
  const [tool, setTool] = useState<ScanTool>('crawl');
  const [url, setUrl] = useStartUrl();
  const [query, setQuery] = useDraft('scan/query');
  const [identity, setIdentity] = useState<string>();
  const [configName, setConfigName] = useState<string>();
  const [edited, setEdited] = useState<ScanConfig>();
  const [deleting, setDeleting] = useState<string>();
  const [writes, setWrites] = useState(false);
  const { value: identities = [] } = useIdentities();
  const { value: configs = [] } = useLoad(() => worker.listScanConfigs(), [state.shelfRevision]);
  const config = configs.find(({ name }) => name === configName);
  const { fault } = useCheckedQuery(query);
  const isAudit = tool === 'audit_requests';
  const shared = { identity, config: config?.name, state_changing: writes };
  const args = isAudit ? { query: query.trim(), ...shared } : { url: url.trim(), ...shared };
  const isComplete = isAudit ? fault === undefined : url.trim() !== '';

  return (
    <>
      <Form label="New scan" onSubmit={() => runTool(tool, args)}>
        <div class="row">
          <Segmented label="Kind of scan" value={tool} options={KINDS} onChange={setTool} />
        </div>
        <p class="hint">{ABOUT[tool]}</p>
        {isAudit ? (
          <QueryField label="Requests" value={query} fault={fault} onInput={setQuery} />
        ) : (
          <Field label="Start at">
            <input
              required
              inputMode="url"
              placeholder="https://shop.example.test/"
              value={url}
              onInput={({ currentTarget }) => setUrl(currentTarget.value)}
            />
          </Field>
        )}
        <div class="fields">
          <Field label="Identity">
            <Select
              label="Identity"
              value={identity}
              options={[
                [undefined, isAudit ? 'As recorded' : 'Signed out'],
                ...identities.map(({ name }) => [name, name] as const),
              ]}
              onChange={setIdentity}
            />
          </Field>
          <ConfigChoice
            configs={configs}
            chosen={config}
            onChange={setConfigName}
            onEdit={setEdited}
            onDelete={setDeleting}
          />
        </div>
        <Switch on={writes} onChange={setWrites}>
          Include requests that change state
        </Switch>
        {writes && (
          <Banner tone="warn">Forms and other writes will be sent. They can change data on the target.</Banner>
        )}
        {isComplete && <Preview call={[tool, args]} />}
        <div class="row end">
          <button class={writes ? 'danger' : 'primary'}>{writes ? 'Start, with writes' : 'Start'}</button>
        </div>
      </Form>
      {edited && <ConfigDialog config={edited} onSaved={setConfigName} onClose={() => setEdited(undefined)} />}
      {deleting !== undefined && (
        <Confirm
          title={`Delete ${deleting}?`}
          action="Delete configuration"
          onConfirm={() => worker.deleteScanConfig(deleting)}
          onClose={() => setDeleting(undefined)}
        >
          <p>It cannot be undone.</p>
        </Confirm>
      )}
    </>
  );
}

function Preview({ call }: { call: Parameters<typeof worker.previewScan> }): VNode {
  const settled = useSettled(JSON.stringify(call));
  const { value, error } = useLoad(() => worker.previewScan(...call), [settled, state.shelfRevision, state.engagement]);
  const count =
    value &&
    `At most ${formatCount(value.requests, 'request')}, ${formatDuration(value.expectedMs)} at the rate limit.`;
  return (
    <p class="hint" role="status">
      {error ?? (value ? `${value.summary}. ${count}` : 'Counting requests…')}
    </p>
  );
}
