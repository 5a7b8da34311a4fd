import type { VNode } from 'preact';
import type { Tool } from '../../lib/catalog/index.ts';

export const COMPLETIONS_ID = 'completions';

export function completionId(tool: Tool): string {
  return `completion-${tool.name}`;
}

interface CompletionsProps {
  tools: readonly Tool[];
  active: Tool;
  onPick: (tool: Tool) => void;
}

export function Completions({ tools, active, onPick }: CompletionsProps): VNode {
  return (
    <ul id={COMPLETIONS_ID} class="command-help" role="listbox" aria-label="Tools" tabIndex={0}>
      {tools.map((tool) => (
        <li
          key={tool.name}
          id={completionId(tool)}
          ref={tool === active ? (item) => item?.scrollIntoView({ block: 'nearest' }) : undefined}
          role="option"
          aria-selected={tool === active}
          // The text box keeps the focus.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onPick(tool)}
        >
          <div class="mono">/{tool.name}</div>
          <div class="hint clip">{tool.description}</div>
        </li>
      ))}
    </ul>
  );
}
