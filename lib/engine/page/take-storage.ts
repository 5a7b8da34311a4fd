import { heldValues } from '../../core/identities/jar.ts';
import { withoutScheme } from '../../core/identities/places.ts';
import type { Site } from '../../core/identities/stored.ts';
import { storageHolds } from '../../core/page/held.ts';
import { evaluate } from '../../platform/page/evaluate.ts';
import { readStorage } from '../../platform/page/read-storage.ts';
import { inScopeTabs } from '../identities/tabs.ts';
import type { Workspace } from '../workspace.ts';

/**
 * Adds to each site the web storage with which its pages know that this user is signed in. It comes from the tab that
 * is being saved, or else from one that holds the user's token.
 */
export async function takeStorage(workspace: Workspace, sites: readonly Site[], ownTabId?: number): Promise<void> {
  const tabs = await inScopeTabs(workspace);
  for (const site of sites) {
    const tokens = heldValues(site).map(({ value }) => withoutScheme(value));
    for (const { id: tabId, url } of tabs.toSorted((a, b) => Number(b.id === ownTabId) - Number(a.id === ownTabId))) {
      if (site.storage || new URL(url).origin !== site.origin) continue;
      // A tab that is not attached, or that has no storage, adds nothing.
      const storage = await evaluate({ session: { tabId } }, readStorage).catch(() => undefined);
      if (tabId === ownTabId || tokens.some((token) => storageHolds(storage, token))) site.storage = storage;
    }
  }
}
