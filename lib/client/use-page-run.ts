import { useState } from 'preact/hooks';
import type { Args, ToolName } from '../catalog/index.ts';
import { type ToolRun, useToolRun } from './use-tool.ts';
import { worker } from './worker.ts';

export interface PageRun extends ToolRun {
  image?: string;
  /** The element that the tester has picked from an outline. */
  ref: string;
  pick: (ref: string) => void;
  call: <Name extends ToolName>(tool: Name, args: Args<Name>) => void;
  /** Calls the tool again, for the part of its result that was cut. */
  readOn: (offset: number) => void;
}

/** The latest page tool that was run by hand. */
export function usePageRun(): PageRun {
  const run = useToolRun();
  const [image, setImage] = useState<string>();
  const [ref, pick] = useState('');
  const [last, setLast] = useState<{ tool: string; args: Record<string, unknown> }>();
  const call = (tool: string, args: Record<string, unknown>): void =>
    run.start(async () => {
      const drives = tool === 'navigate_page' || tool === 'interact_with_page';
      setLast(drives ? { tool: 'snapshot_page', args: {} } : { tool, args });
      const result = await worker.runTool(tool, args);
      setImage(result.image);
      if (result.outcome !== 'done') throw new Error(result.text);
      return result.text;
    });
  return { ...run, image, ref, pick, call, readOn: (offset) => last && call(last.tool, { ...last.args, offset }) };
}
