import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Args, ToolName } from '../../lib/catalog/index.ts';
import { taskIn, type ToolRun, useToolRun } from '../../lib/client/use-tool.ts';
import { worker } from '../../lib/client/worker.ts';
import { ToolOutcome } from '../tasks/tool-outcome.tsx';
import { withCitations } from '../traffic/citation.tsx';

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

function Line({ line, run }: { line: string; run: PageRun }): VNode {
  const [, indent, ref, rest] = /^( *)(e\d+)( .*)$/.exec(line) ?? [];
  if (ref === undefined) return <div>{line.startsWith('#') ? withCitations(line, true) : line}</div>;
  return (
    <div>
      {indent}
      <button class="page-ref" aria-pressed={ref === run.ref} title="Act on this element" onClick={() => run.pick(ref)}>
        {ref}
      </button>
      {rest}
    </div>
  );
}

export function PageOutput({ run }: { run: PageRun }): VNode {
  const { text, image } = run;
  if (text === undefined || taskIn(text)) return <ToolOutcome run={run} waiting="Waiting for the page…" />;
  const next = /offset=(\d+)\]$/.exec(text)?.[1];
  return (
    <section class="stack" aria-label="Result">
      <h2>What the agent would get</h2>
      <div class="page-result mono">
        {text.split('\n').map((line, index) => (
          <Line key={index} line={line} run={run} />
        ))}
      </div>
      {image && <img class="page-picture" alt="The page" src={`data:image/jpeg;base64,${image}`} />}
      {next && (
        <div class="row">
          <button onClick={() => run.readOn(Number(next))}>Read on</button>
        </div>
      )}
    </section>
  );
}
