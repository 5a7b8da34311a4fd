import type { FindingsApi, ReportFile } from '../../core/findings/findings-api.ts';
import type { Engagements } from '../engagements.ts';
import type { Workspace } from '../workspace.ts';
import type { Report } from './reports.ts';

const asFile = ({ name, mediaType, text }: Report): ReportFile => ({
  name,
  content: new Blob([text], { type: mediaType }),
});

export function createFindingsApi(engagements: Engagements): FindingsApi {
  const workspace = (): Workspace => engagements.workspace;
  const log = async (detail: string): Promise<void> => {
    await workspace().audit.addSetting(detail);
  };

  return {
    listFindings: async () =>
      workspace()
        .findings.list()
        .map(({ id, title, severity, confidence, cwe, status, author, host, instances, retests }) => ({
          id,
          title,
          severity,
          confidence,
          cwe,
          status,
          author,
          host,
          instances: instances.length,
          retest: retests.at(-1)?.verdict,
        })),
    getFinding: async (id) => workspace().findings.get(id),
    createFinding: (text, evidence) => workspace().findings.create('tester', 'confirmed', text, evidence),
    updateFinding: async (id, changes) => {
      await workspace().findings.update(id, () => changes);
      if (changes.status) await log(`Marked F${id} as ${changes.status}`);
    },
    deleteFinding: async (id) => {
      await workspace().findings.delete(id);
      await log(`Deleted F${id}`);
    },

    listNotes: () => workspace().notes.list(),
    saveNote: async (text, id) => {
      await workspace().notes.save('tester', text, id);
    },
    deleteNote: (id) => workspace().notes.delete(id),

    listCustomChecks: async () =>
      workspace().checks.custom.map((check) => ({
        id: check.id,
        title: check.title,
        json: JSON.stringify(check, undefined, 2),
      })),

    buildReport: async (format, options) => {
      const report = await workspace().reports.buildForTester(format, options);
      await log(`Report as ${format}, ${options.masked ? 'masked' : 'with real values'}`);
      return asFile(report);
    },
    takeReport: async (id) => asFile(workspace().reports.take(id)),
  };
}
