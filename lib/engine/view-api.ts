import { exportAudit } from '../core/audit-export.ts';
import type { ChatUpdate } from '../core/chat.ts';
import { handleFor } from '../core/secrets/handle.ts';
import { pageIn, type WorkerApi } from '../core/worker-api.ts';
import { createChatApi } from './chat/api.ts';
import { renderAttachment } from './chat/attachments.ts';
import { BY_TESTER } from './engagements.ts';
import type { Engine } from './engine.ts';
import { createFilesApi } from './files/files-api.ts';
import { createFindingsApi } from './findings/api.ts';
import { createIdentitiesApi } from './identities/api.ts';
import { createPageApi } from './page/api.ts';
import { createCrawlApi } from './crawl/api.ts';
import { createScanApi } from './scan/api.ts';
import { createFuzzApi } from './fuzz/api.ts';
import { createCallbackApi } from './callbacks/api.ts';
import { createScriptApi } from './scripts/api.ts';
import { createWorkbenchApi } from './workbench-api.ts';
import type { Workspace } from './workspace.ts';

/** One view's requests. `closed` aborts when the view goes away. */
export function createViewApi(engine: Engine, closed: AbortSignal, onChat: (update: ChatUpdate) => void): WorkerApi {
  const { engagements, chat, problems } = engine;
  const workspace = (): Workspace => engagements.workspace;

  const changeSecrets = async (detail: string): Promise<void> => {
    await workspace().secrets.save();
    await workspace().audit.addSetting(detail);
  };

  return {
    ...createChatApi(engine, closed, onChat),
    ...createFilesApi(engine),
    ...createWorkbenchApi(engine),
    ...createFindingsApi(engagements),
    ...createIdentitiesApi(engine),
    ...createPageApi(engine),
    ...createCrawlApi(engine),
    ...createScanApi(engine),
    ...createFuzzApi(engine),
    ...createCallbackApi(engine),
    ...createScriptApi(engine),

    createEngagement: (name, authorisation) => engagements.create(name, authorisation),
    switchEngagement: (id) => engagements.switchTo(id),
    deleteEngagement: async (id) => {
      // The server's copy is dealt with first, so that no crash can leave it behind. On a full disk it has to come second.
      const asked = await chat.deleteEngagement(id).then(
        () => true,
        () => false,
      );
      await engagements.delete(id);
      if (!asked) await chat.deleteEngagement(id);
    },
    updateEngagement: (changes) => engagements.update(() => changes, BY_TESTER),

    addRules: (rules) => engagements.addRules(rules, BY_TESTER),
    removeRule: (rule) => engagements.removeRule(rule, BY_TESTER),
    checkUrl: async (url) => workspace().scope.check(url),

    summarize: async (ids) => ids.flatMap((id) => workspace().traffic.summary(id) ?? []),
    getExchange: async (id) => workspace().requireForTester(id),
    previewAttachment: async (draft) => {
      const { text } = await renderAttachment(draft, workspace());
      await workspace().secrets.save();
      return text;
    },

    runTool: (tool, args) => engine.runByHand(tool, args),
    answerApproval: async (cardId, answer) => engine.approvals.answer(cardId, answer),
    revokeGrant: async (grant) => engine.grants.set({ ...grant, remaining: 0 }),
    stop: () => engine.stop(),
    taskResults: (taskId, range) => engagements.desk.tasks.results(taskId, range),

    listSecrets: async (filter, range) => {
      const wanted = filter.trim().toLowerCase();
      const matches = workspace()
        .secrets.vault.list()
        .filter(({ id, label, value, uses }) =>
          [handleFor(id), label, value, ...uses.map(({ origin }) => origin)].some((text) =>
            text.toLowerCase().includes(wanted),
          ),
        );
      return pageIn(matches.toReversed(), range);
    },
    addSecret: (value) => changeSecrets(`Added ${handleFor(workspace().secrets.vault.add(value).id)}`),
    setSecretMasked: (id, masked) => {
      workspace().secrets.vault.setMasked(id, masked);
      return changeSecrets(`${masked ? 'Masked' : 'Unmasked'} ${handleFor(id)}`);
    },

    searchAudit: (filter, range) => workspace().audit.search(filter, range),
    exportAudit: async (filter, format) => {
      const { audit, secrets } = workspace();
      // Masked again, since a value may have become known as a secret after it was logged.
      const entries = await Array.fromAsync(audit.scan(filter), (entry) => ({
        ...entry,
        detail: secrets.lens.text(entry.detail),
        result: entry.result && secrets.lens.text(entry.result),
      }));
      return exportAudit(entries, format);
    },

    mendProblem: (id) => problems.mend(id),
    dismissProblem: async (id) => problems.clear(id),
  };
}
