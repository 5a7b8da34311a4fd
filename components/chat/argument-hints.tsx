import type { VNode } from 'preact';
import type { Tool } from '../../lib/catalog/index.ts';
import { describeParameter, toolParameters } from '../../lib/client/tool-parameters.ts';

export function ArgumentHints({ tool }: { tool: Tool }): VNode {
  return (
    <div class="command-help padded stack" role="note" tabIndex={0} aria-label={`Arguments of /${tool.name}`}>
      <p class="hint">{tool.description}</p>
      <ul>
        {toolParameters(tool).map((parameter) => (
          <li key={parameter.name}>
            <span class="mono">{parameter.required ? <b>{parameter.name}</b> : `[${parameter.name}=]`}</span>{' '}
            <span class="hint">{describeParameter(parameter)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
