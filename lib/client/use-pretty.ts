import { useEffect, useMemo, useState } from 'preact/hooks';
import { prettyForm, type Syntax } from './message-text.ts';
import { prettyJson } from './pretty-json.ts';

const AT_ONCE_CHARS = 200_000;
const MAX_CHARS = 8_000_000;
const GIVE_UP_MS = 20_000;

export interface Pretty {
  text: string;
  /** Why the text is not formatted. */
  note?: string;
}

/** `undefined` where formatting could hold up the page. */
function formatAtOnce(text: string, syntax: Syntax | undefined): Pretty | undefined {
  if (syntax === undefined || text === '') return { text };
  if (text.length > MAX_CHARS) return { text, note: 'Too long to format' };
  if (text.length > AT_ONCE_CHARS) return undefined;
  if (syntax === 'json') return { text: prettyJson(text) ?? text };
  return syntax === 'form' ? { text: prettyForm(text) } : undefined;
}

/** A body laid out for reading. Until that is ready, and without a `syntax`, it is the body as it came. */
export function usePretty(text: string, syntax: Syntax | undefined): Pretty {
  const atOnce = useMemo(() => formatAtOnce(text, syntax), [text, syntax]);
  const [finished, setFinished] = useState<{ source: string; pretty: Pretty }>();
  const ready = atOnce ?? (finished?.source === text ? finished.pretty : undefined);
  useEffect(() => {
    if (ready !== undefined) return undefined;
    const thread = new Worker(new URL('./pretty-worker.ts', import.meta.url), { type: 'module' });
    const giveUp = (): void => setFinished({ source: text, pretty: { text, note: 'Could not be formatted' } });
    const timer = setTimeout(giveUp, GIVE_UP_MS);
    thread.addEventListener('error', giveUp);
    thread.addEventListener('message', ({ data = text }: MessageEvent<string | undefined>) =>
      setFinished({ source: text, pretty: { text: data } }),
    );
    thread.postMessage({ text, syntax });
    return () => {
      clearTimeout(timer);
      thread.terminate();
    };
  }, [text, syntax, ready === undefined]);
  return ready ?? { text, note: 'Formatting…' };
}
