import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { includeRule } from '../../lib/client/actions.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';

export function UrlTester(): VNode {
  const [typed, setTyped] = useState('');
  const url = typed.trim();
  const { value, error } = useLoad(
    async () => (url === '' ? undefined : { url, ...(await worker.checkUrl(url)) }),
    [url, state.engagement.scope],
  );
  const verdict = url === '' ? undefined : value;
  const suggestion = verdict?.url === url ? verdict.suggestion : undefined;
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    // In the popup the verdict would otherwise appear below the fold.
    if (section.current?.matches(':focus-within')) section.current.scrollIntoView({ block: 'nearest' });
  }, [verdict]);
  return (
    <section ref={section} class="stack" aria-label="URL tester">
      <h3>Test a URL</h3>
      <input
        aria-label="URL to test"
        placeholder="https://shop.example.test/cart"
        inputMode="url"
        spellcheck={false}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <ErrorBanner error={error} />
      {verdict && error === undefined && (
        <Banner tone={verdict.inScope ? 'good' : 'warn'}>
          <b>{verdict.inScope ? 'In scope.' : 'Out of scope.'}</b> {verdict.reason}
        </Banner>
      )}
      {suggestion !== undefined && (
        <button class="wraps" onClick={() => includeRule(suggestion)}>
          Add {suggestion}
        </button>
      )}
    </section>
  );
}
