import type { SavedScript } from './stored.ts';

export interface ScriptApi {
  listScripts(): Promise<Omit<SavedScript, 'code'>[]>;
  getScript(name: string): Promise<SavedScript | undefined>;
  /** Refused if the saved text is no longer `code`, which is what the tester read. */
  trustScript(name: string, code: string): Promise<void>;
  deleteScript(name: string): Promise<void>;
}
