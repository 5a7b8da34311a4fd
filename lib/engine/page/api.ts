import type { PageApi } from '../../core/page/api.ts';
import { requireScope } from '../egress/prepare.ts';
import type { Engine } from '../engine.ts';
import type { Pages } from './pages.ts';
import { openTabs } from './reading.ts';

export function createPageApi(engine: Engine): PageApi {
  const pages = (): Pages => engine.engagements.desk.pages;
  return {
    listPageTabs: () => openTabs(engine.engagements.desk),
    takeOverAgentTab: () => pages().agentTab.takeOver(),
    handBackAgentTab: async () => pages().agentTab.handBack(),
    closeAgentTab: async () => pages().agentTab.current?.[Symbol.asyncDispose](),
    openErrand: async (id) => {
      const { url = '' } = pages().errands.require(id).errand;
      requireScope(engine.engagements.workspace.scope, url);
      await engine.capture.open(url);
    },
    answerErrand: async (id, done, note) => {
      pages().errands.require(id).reply({ done, note });
      pages().agentTab.handBack();
    },
  };
}
