import {
  Bot,
  Briefcase,
  Crosshair,
  Gauge,
  History,
  KeyRound,
  type LucideIcon,
  ScanSearch,
  Wrench,
} from 'lucide-preact';
import type { FunctionComponent, VNode } from 'preact';
import { type SettingsSection, useLocationHash } from '../../lib/client/windows.ts';
import { state } from '../../lib/client/worker.ts';
import { ActivityLog } from '../activity/activity-log.tsx';
import { lazy } from '../common/lazy.tsx';
import { Notices } from '../common/shell.tsx';
import { StopButton } from '../common/stop-button.tsx';
import { ScopeEditor } from '../scope/scope-editor.tsx';
import { ScopeExport } from '../scope/scope-export.tsx';
import { ScopeImport } from '../scope/scope-import.tsx';
import { WithExchange } from '../traffic/with-exchange.tsx';
import { AgentSettings } from './agent-settings.tsx';
import { EngagementSettings } from './engagement-settings.tsx';
import { RulesSettings } from './rules-settings.tsx';
import { SecretSettings } from './secret-settings.tsx';
import './settings.css';
import { ToolSettings } from './tool-settings.tsx';

interface Section {
  title: string;
  icon: LucideIcon;
  lead: string;
  View: FunctionComponent;
}

const SECTIONS: Record<SettingsSection, Section> = {
  engagements: {
    title: 'Engagements',
    icon: Briefcase,
    lead: 'Each engagement has its own scope, traffic, secrets, settings and sessions.',
    View: EngagementSettings,
  },
  scope: {
    title: 'Scope',
    icon: Crosshair,
    lead: 'Sidescope records and sends only within these rules. An empty scope sends nothing.',
    View: () => (
      <>
        <ScopeEditor />
        <ScopeImport />
        <ScopeExport />
      </>
    ),
  },
  rules: {
    title: 'Rules of engagement',
    icon: Gauge,
    lead: 'These limit everything that Sidescope sends, in every mode. They do not limit your own browsing.',
    View: RulesSettings,
  },
  tools: {
    title: 'Tools',
    icon: Wrench,
    lead: 'What the agent and outside MCP clients may do, and when they must ask you.',
    View: ToolSettings,
  },
  checks: {
    title: 'Checks',
    icon: ScanSearch,
    lead: 'Passive checks read the traffic as it arrives, and draft findings. They send nothing.',
    View: lazy(async () => (await import('./check-settings.tsx')).CheckSettings),
  },
  secrets: {
    title: 'Secrets',
    icon: KeyRound,
    lead: 'These values never leave the browser for the agent server or the model, which see only their handles.',
    View: SecretSettings,
  },
  activity: {
    title: 'Activity',
    icon: History,
    lead: 'Every tool call, request sent and change of settings, logged before it happened.',
    View: () => (
      <div class="framed column">
        <WithExchange>
          <ActivityLog />
        </WithExchange>
      </div>
    ),
  },
  agent: {
    title: 'Agent',
    icon: Bot,
    lead: 'The agent server holds the model, its key and the conversations, unless you use an outside agent. All engagements share these settings.',
    View: AgentSettings,
  },
};

export function Settings(): VNode {
  const hash = useLocationHash();
  const sections = Object.entries(SECTIONS);
  const current = sections.find(([id]) => id === hash)?.[1] ?? SECTIONS.engagements;
  return (
    <div class="settings column">
      <header class="row">
        <b>Sidescope</b>
        <span class="grow clip hint">{state.engagement.name}</span>
        <StopButton />
      </header>
      <Notices />
      <div class="settings-body">
        <nav aria-label="Settings">
          {sections.map(([id, { title, icon: Icon }]) => (
            <a key={id} href={`#${id}`} aria-current={title === current.title && 'page'}>
              <Icon /> {title}
            </a>
          ))}
        </nav>
        <main key={current.title} class="scroll">
          <div class="page sections">
            <div>
              <h1>{current.title}</h1>
              <p class="hint">{current.lead}</p>
            </div>
            <current.View />
          </div>
        </main>
      </div>
    </div>
  );
}
