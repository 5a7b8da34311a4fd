import type { Ending } from '../../core/scripts/messages.ts';
import type { SavedScript } from '../../core/scripts/stored.ts';
import { listScripts, planRunScript, runScript, saveScript } from './scripts.ts';

export interface ScriptOutcome extends Ending {
  log: string;
  calls: number;
  failedCalls: number;
}

export interface ScriptCapabilities {
  /** Runs the text that the plan was bound to. `args` is JSON. */
  sandbox: { run(args: string): Promise<ScriptOutcome> };
  scripts: { list(): Promise<Omit<SavedScript, 'code'>[]>; read(name: string): Promise<string> };
  scriptEditor: { save(name: string, code: string): Promise<void> };
}

export interface ScriptPlanning {
  /** Fixes the text that will run, whatever becomes of a saved script afterwards. */
  bindScript: (source: { code: string } | { name: string }) => Promise<{ shown: string; binding: unknown }>;
}

export const scriptHandlers = { run_script: runScript, save_script: saveScript, list_scripts: listScripts };

export const scriptPlanners = { run_script: planRunScript };
