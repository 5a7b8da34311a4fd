import { parseRequest } from '../core/editor/parse-request.ts';
import { toTabRequest } from '../core/editor/tab-request.ts';
import { closedTab, openInEditor, pasteNotes } from './editor-tabs.ts';
import { TabDraft } from './tab-draft.ts';
import { engagementId, worker } from './worker.ts';

const drafts = new Map<string, TabDraft>();

/** A draft outlives its view, so that a send goes on, and unsaved text stays, behind another tab. */
export function draftFor(id: number): TabDraft {
  const key = `${engagementId.peek()}/${id}`;
  const draft = drafts.get(key) ?? new TabDraft(worker, id);
  drafts.set(key, draft);
  return draft;
}

addEventListener('pagehide', () => {
  for (const [key, draft] of drafts) if (key.startsWith(engagementId.peek())) void draft.save(true);
});

export async function closeTab(id: number): Promise<void> {
  const draft = draftFor(id);
  await draft.refresh();
  await worker.closeTab(id);
  drafts.delete(`${engagementId.peek()}/${id}`);
  const tab = draft.tab.peek();
  if (tab !== undefined && !isBlank(draft)) closedTab.value = tab;
}

function isBlank(draft: TabDraft): boolean {
  const request = draft.tab.peek()?.request;
  return request?.url === '' && request.headers === '' && request.body.length === 0;
}

/** A curl command or raw HTTP fills the tab in front if that is blank, and otherwise gets a tab of its own. */
export async function pasteRequest(text: string, frontId: number | undefined): Promise<void> {
  const front = frontId === undefined ? undefined : draftFor(frontId);
  const { request: parsed, notes } = parseRequest(text, front?.tab.peek()?.request.url || undefined);
  const request = toTabRequest(parsed);
  const fills = frontId !== undefined && front !== undefined && isBlank(front);
  if (fills) front.replace(request);
  pasteNotes.value = { tabId: fills ? frontId : await openInEditor({ request }), notes };
}
