import { useState } from 'preact/hooks';
import type { Args, ToolName } from '../catalog/index.ts';
import { errorMessage } from '../core/errors.ts';
import { worker } from './worker.ts';

/** Runs a tool by hand, and rejects with its text unless it is done. */
export async function runTool<Name extends ToolName>(name: Name, args: Args<Name>): Promise<string> {
  const { outcome, text } = await worker.runTool(name, args);
  if (outcome !== 'done') throw new Error(text);
  return text;
}

/** The task that a call went on as, if it did. */
export function taskIn(result: string | undefined): string | undefined {
  return /^task_id: (\w+)/.exec(result ?? '')?.[1];
}

export interface ToolRun {
  busy: boolean;
  text?: string;
  error?: string;
  /** Does nothing while the last call is under way, so that a double click sends once. */
  start: (call: () => Promise<string>) => void;
  clear: () => void;
}

/** The latest call behind a button, for `ToolOutcome` to show. */
export function useToolRun(): ToolRun {
  const [run, setRun] = useState<Pick<ToolRun, 'busy' | 'text' | 'error'>>({ busy: false });
  return {
    ...run,
    start(call) {
      if (run.busy) return;
      setRun({ busy: true });
      call().then(
        (text) => setRun({ busy: false, text }),
        (error: unknown) => setRun({ busy: false, error: errorMessage(error) }),
      );
    },
    clear: () => setRun({ busy: false }),
  };
}
