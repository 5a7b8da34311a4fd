import { useEffect, useState } from 'preact/hooks';
import type { ReportFile } from '../core/findings/findings-api.ts';
import {
  type CurrentTab,
  copyText,
  download,
  openPage,
  openSidePanel,
  reloadTab,
  watchCurrentTab,
} from '../platform/view.ts';
import { fileName } from './format.ts';
import { attempt } from './toast.ts';
import { state } from './worker.ts';

export { copyText, type CurrentTab };

export type SettingsSection = 'engagements' | 'scope' | 'rules' | 'tools' | 'checks' | 'secrets' | 'activity' | 'agent';

export function useCurrentTab(): CurrentTab | undefined {
  const [tab, setTab] = useState<CurrentTab>();
  useEffect(() => watchCurrentTab(setTab), []);
  return tab;
}

export function useLocationHash(): string {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const changed = (): void => setHash(location.hash);
    addEventListener('hashchange', changed);
    return () => removeEventListener('hashchange', changed);
  }, []);
  return hash.slice(1);
}

export function showSettings(section: SettingsSection): void {
  attempt(openPage('options', section));
}

export function showWorkbench(): void {
  attempt(openPage('workbench'));
}

/** From the popup, which then makes way for it. */
export function showPanel({ windowId }: CurrentTab): void {
  attempt(openSidePanel(windowId).then(() => window.close()));
}

export function reload({ id }: CurrentTab): Promise<void> {
  return reloadTab(id);
}

/** The file is named after the engagement. */
export function saveFile(ending: string, content: Blob | string): void {
  download(fileName(state.engagement.name, ending), new Blob([content]));
}

export function saveReport({ name, content }: ReportFile): void {
  download(name, content);
}
