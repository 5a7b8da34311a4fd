import type { VNode } from 'preact';
import type { PageRun } from '../../lib/client/use-page-run.ts';
import { taskIn } from '../../lib/client/use-tool.ts';
import { ToolOutcome } from '../tasks/tool-outcome.tsx';
import { withCitations } from '../traffic/citation.tsx';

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
