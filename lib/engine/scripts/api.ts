import type { ScriptApi } from '../../core/scripts/api.ts';
import type { Engine } from '../engine.ts';

export function createScriptApi({ engagements }: Engine): ScriptApi {
  return {
    listScripts: async () => (await engagements.workspace.scripts.list()).map(({ code: _, ...about }) => about),
    getScript: (name) => engagements.workspace.scripts.find(name),
    trustScript: async (name, code) => {
      const { scripts, audit, secrets } = engagements.workspace;
      const saved = await scripts.require(name);
      if (saved.code !== code) throw new Error('The script has changed since it was shown. Read it again.');
      const detail = secrets.lens.text(`Trust the script "${saved.name}"`);
      await audit.addSetting(detail);
      await scripts.save({ ...saved, author: 'tester', trusted: true });
    },
    deleteScript: (name) => engagements.workspace.scripts.delete(name),
  };
}
