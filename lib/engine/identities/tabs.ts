import type { SignedInTab } from '../../core/identities/identities-api.ts';
import { tabsByUse } from '../../platform/tab-credentials.ts';
import type { Workspace } from '../workspace.ts';

export async function inScopeTabs({ scope }: Workspace): Promise<SignedInTab[]> {
  return (await tabsByUse()).filter(({ url }) => scope.includes(url));
}

/** With no id, the in-scope tab that was used last. */
export async function requireTab(workspace: Workspace, tabId: number | undefined): Promise<SignedInTab> {
  const tab = (await inScopeTabs(workspace)).find(({ id }) => tabId === undefined || id === tabId);
  if (!tab) {
    const which = tabId === undefined ? 'No tab is' : `Tab ${tabId} is not`;
    throw new Error(`${which} on an in-scope page. Sign in to the target in a tab, or give an exchange_id.`);
  }
  if (!workspace.engagement.recording) throw new Error('Recording is paused, so no tab can be read. Resume it first.');
  return tab;
}
