import { effect, signal } from '@preact/signals';
import type { EditorTab, TabRequest, TabSummary, WorkbenchApi } from '../core/workbench-api.ts';
import { splitUrl } from './format.ts';
import { showTab } from './navigation.ts';
import { recall, remember } from './remembered.ts';
import { engagementId, worker } from './worker.ts';

const TITLE_CHARS = 100;

export const activeTabId = signal(0);
/** The tab that the tester has just opened, until it has taken the focus. */
export const tabToFocus = signal<number>();
/** Tabs up to this id have been in front of the tester. */
export const lastSeenTabId = signal(0);
/** The tab that was closed last, so that a slip loses nothing. */
export const closedTab = signal<Pick<EditorTab, 'name' | 'request'>>();
/** What could not be carried over from a pasted command. */
export const pasteNotes = signal<{ tabId: number; notes: readonly string[] }>();

effect(() => {
  if (engagementId.value === '') return;
  activeTabId.value = Number(recall('editor/active') ?? 0);
  lastSeenTabId.value = Number(recall('editor/seen') ?? 0);
  closedTab.value = undefined;
  pasteNotes.value = undefined;
});

export function activateTab(id: number): void {
  activeTabId.value = id;
  remember('editor/active', String(id));
}

export function markTabsSeen(tabs: readonly TabSummary[]): void {
  lastSeenTabId.value = tabs.at(-1)?.id ?? 0;
  remember('editor/seen', String(lastSeenTabId.peek()));
}

export function tabTitle({ name, method, url }: Pick<TabSummary, 'name' | 'method' | 'url'>): string {
  return (name || (url === '' ? 'New request' : `${method} ${splitUrl(url).path}`)).slice(0, TITLE_CHARS);
}

export async function openInEditor(from: Parameters<WorkbenchApi['openTab']>[0]): Promise<number> {
  const { id } = await worker.openTab(from);
  tabToFocus.value = id;
  activateTab(id);
  showTab('Editor');
  return id;
}

export async function openBlankTab(start: Partial<TabRequest> = {}): Promise<void> {
  const { BLANK_REQUEST } = await import('../core/editor/tab-request.ts');
  await openInEditor({ request: { ...BLANK_REQUEST, ...start } });
}

export async function reopenTab({ name, request }: Pick<EditorTab, 'name' | 'request'>): Promise<void> {
  await worker.saveTab(await openInEditor({ request }), { name });
  closedTab.value = undefined;
}
