import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Code, CodeBox } from '../../lib/client/code-mirror.ts';
import type { Match } from '../../lib/client/find.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { ErrorBanner } from '../common/banner.tsx';
import './viewer.css';

interface CodeViewProps extends Code {
  matches?: readonly Match[];
  current?: Match;
}

/** A change of `text` starts it afresh, so an editable one is given only the text that it starts with. */
export function CodeView({ matches, current, ...code }: CodeViewProps): VNode {
  const { value: library, error } = useLoad(() => import('../../lib/client/code-mirror.ts'), []);
  const parent = useRef<HTMLDivElement>(null);
  const box = useRef<CodeBox>(undefined);
  const inputs = [library, code.text, code.syntax];
  useLayoutEffect(() => {
    if (parent.current !== null) box.current = library?.createCodeBox(parent.current, code);
    return () => box.current?.destroy();
  }, inputs);
  useLayoutEffect(() => matches && box.current?.mark(matches, current), [...inputs, matches, current]);
  return (
    <>
      <ErrorBanner error={error} />
      <div ref={parent} class="code" />
    </>
  );
}
