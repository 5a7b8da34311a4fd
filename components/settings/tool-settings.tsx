import { Lock } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Tool } from '../../lib/catalog/index.ts';
import { formatCount } from '../../lib/client/format.ts';
import { attempt } from '../../lib/client/toast.ts';
import { changeTools, searchTools, sharedApproval, toolSetting } from '../../lib/client/tool-settings.ts';
import { toolTitle } from '../../lib/client/tool-title.ts';
import { MODE_ORDER, MODES, sessionTitle } from '../../lib/client/words.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { ToolSetting } from '../../lib/core/engagement.ts';
import { OUTSIDE_SESSION } from '../../lib/protocol/mcp.ts';
import { Banner } from '../common/banner.tsx';
import { SearchBox, Segmented, Switch } from '../common/controls.tsx';

function change(tools: readonly Tool[], setting: ToolSetting): void {
  attempt(worker.updateEngagement({ tools: changeTools(state.engagement.tools, tools, setting) }));
}

export function ToolSettings(): VNode {
  const [search, setSearch] = useState('');
  const { engagement } = state;
  const groups = [...searchTools(search)];
  return (
    <>
      <ModeChoice />
      <Grants />
      <div class="row">
        <SearchBox label="Search tools" value={search} onInput={setSearch} />
        <button
          disabled={Object.keys(engagement.tools).length === 0}
          onClick={() => attempt(worker.updateEngagement({ tools: {} }), 'Every tool is back at its default.')}
        >
          Reset to defaults
        </button>
      </div>
      <Banner tone={engagement.mode === 'manual' ? 'quiet' : 'warn'}>
        Ask and Act apply in Manual mode only
        {engagement.mode !== 'manual' && `, so they have no effect now, in ${MODES[engagement.mode].name} mode`}. A tool
        that is switched off stays off in every mode.
      </Banner>
      {groups.length === 0 && <p class="hint">No tool matches. Try another word.</p>}
      {groups.map(([group, tools]) => (
        <section key={group} class="tool-group" aria-label={group}>
          <header class="row">
            <h2 class="grow">{group}</h2>
            <ApprovalChoice label={`All of ${group}`} tools={tools} />
          </header>
          <ul class="items">
            {tools.map((tool) => (
              <ToolRow key={tool.name} tool={tool} />
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}

function ModeChoice(): VNode {
  return (
    <section class="stack">
      <h2>Mode</h2>
      <div class="fields" role="group" aria-label="Mode">
        {MODE_ORDER.map((option) => (
          <button
            key={option}
            class="mode-choice"
            aria-pressed={option === state.engagement.mode}
            onClick={() => attempt(worker.updateEngagement({ mode: option }))}
          >
            <b>{MODES[option].name}</b>
            <span class="hint">{MODES[option].meaning}</span>
          </button>
        ))}
      </div>
      <p class="hint">Locked tools ask in every mode.</p>
    </section>
  );
}

function ToolRow({ tool }: { tool: Tool }): VNode {
  const { enabled } = toolSetting(state.engagement.tools, tool);
  return (
    <li class="row">
      <Switch label={`Enable ${tool.title}`} on={enabled} onChange={(on) => change([tool], { enabled: on })} />
      <div class="grow">
        <b>{tool.title}</b> <span class="mono hint">{tool.name}</span>
        <p class="hint">{tool.description}</p>
      </div>
      {enabled ? <ApprovalChoice label={tool.title} tools={[tool]} /> : <span class="hint">Off</span>}
    </li>
  );
}

function ApprovalChoice({ label, tools }: { label: string; tools: readonly Tool[] }): VNode {
  if (tools.every(({ tier }) => tier === 'locked')) {
    return (
      <span class="row tight hint">
        <Lock /> Always asks
      </span>
    );
  }
  return (
    <Segmented<ToolSetting['approval']>
      label={label}
      value={sharedApproval(state.engagement.tools, tools)}
      options={[
        ['ask', 'Ask'],
        ['act', 'Act'],
      ]}
      onChange={(approval) => change(tools, { approval })}
    />
  );
}

function Grants(): VNode | null {
  if (state.grants.length === 0) return null;
  return (
    <section class="stack" aria-label="Session grants">
      <h2>Session grants</h2>
      <ul class="items">
        {state.grants.map((grant) => (
          <li key={`${grant.sessionId} ${grant.tool} ${grant.host}`} class="row">
            <div class="grow">
              <b>{toolTitle(grant.tool)}</b> on <span class="mono">{grant.host}</span>
              <p class="hint">
                {formatCount(grant.remaining, 'request')} left ·{' '}
                {grant.sessionId === OUTSIDE_SESSION
                  ? 'Outside MCP clients'
                  : sessionTitle(state.sessions, grant.sessionId)}
              </p>
            </div>
            <button onClick={() => attempt(worker.revokeGrant(grant))}>Revoke</button>
          </li>
        ))}
      </ul>
    </section>
  );
}
