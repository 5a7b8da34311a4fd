import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Code, CodeBox } from '../../lib/client/code-mirror.ts';
import { type Match, textPage } from '../../lib/client/find.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { Pager } from '../common/pager.tsx';
import './viewer.css';

/** CodeMirror stalls for seconds on a wrapped line that is taller than a browser can scroll. */
export const MAX_CODE_CHARS = 2_000_000;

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
  // After the first paint: told to scroll before it has measured itself, CodeMirror draws a long line whole.
  useEffect(() => matches && box.current?.mark(matches, current), [...inputs, matches, current]);
  return (
    <>
      <ErrorBanner error={error} />
      <div ref={parent} class="code" />
    </>
  );
}

/** Read-only text of any size, a page at a time. It turns to the page of the current match. */
export function PagedCode({ text, matches = [], current, headLength, syntax, ...code }: CodeViewProps): VNode {
  const [turned, setTurned] = useState<{ offset: number; current: Match | undefined }>();
  const wanted = turned && turned.current === current ? turned.offset : (current?.from ?? 0);
  const offset = wanted < text.length ? wanted - (wanted % MAX_CODE_CHARS) : 0;
  const page = useMemo(() => textPage(text, matches, offset, MAX_CODE_CHARS), [text, matches, offset]);
  const shown = useMemo(() => [...page.matches.values()], [page]);
  return (
    <>
      <CodeView
        {...code}
        text={page.text}
        {...(offset === 0 && { headLength, syntax })}
        matches={shown}
        current={current && page.matches.get(current)}
      />
      <Pager
        offset={offset}
        limit={MAX_CODE_CHARS}
        total={text.length}
        unit="characters"
        onMove={(to) => setTurned({ offset: to, current })}
      />
    </>
  );
}
