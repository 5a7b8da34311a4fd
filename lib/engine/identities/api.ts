import type { IdentitiesApi } from '../../core/identities/identities-api.ts';
import { forgetSignIn } from '../../platform/tab-credentials.ts';
import type { Engine } from '../engine.ts';
import type { Workspace } from '../workspace.ts';
import { inScopeTabs, requireTab } from './tabs.ts';

export function createIdentitiesApi(engine: Engine): IdentitiesApi {
  const workspace = (): Workspace => engine.engagements.workspace;
  return {
    listIdentities: async () => workspace().identities.list(),
    setIdentityRole: async (name, role) => workspace().identities.update(name, { role: role.trim() || undefined }),
    deleteIdentity: (name) => workspace().identities.delete(name),

    listIdentityTabs: () => inScopeTabs(workspace()),
    switchUser: async (tabId) => forgetSignIn(tabId, [(await requireTab(workspace(), tabId)).url]),

    listMatrices: () => workspace().identities.matrices.list(),
    getMatrix: async (id) => {
      const matrix = await workspace().identities.matrices.find(id);
      if (!matrix) throw new Error('That matrix is not in this engagement.');
      return matrix;
    },
    deleteMatrix: (id) => workspace().identities.matrices.delete(id),
  };
}
