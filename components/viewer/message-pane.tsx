import { signal } from '@preact/signals';
import { ChevronDown, ChevronRight, Copy, Search } from 'lucide-preact';
import type { VNode } from 'preact';
import { useCallback, useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { findBytes, findText } from '../../lib/client/find.ts';
import { formatSize } from '../../lib/client/format.ts';
import { type ShownMessage, syntaxOf } from '../../lib/client/message-text.ts';
import { attempt } from '../../lib/client/toast.ts';
import { usePretty } from '../../lib/client/use-pretty.ts';
import { copyText } from '../../lib/client/windows.ts';
import { bodyText } from '../../lib/core/body-text.ts';
import { mediaType, type Message } from '../../lib/core/exchange.ts';
import { Banner } from '../common/banner.tsx';
import { IconButton, Segmented } from '../common/controls.tsx';
import { PagedCode } from './code-view.tsx';
import { Finder } from './finder.tsx';
import { HexView } from './hex-view.tsx';

const FORMS = ['Pretty', 'Raw', 'Hex'] as const;
type Form = (typeof FORMS)[number];

/** By the pane's title, so that the choice holds from one exchange to the next. */
const forms = signal<Record<string, Form>>({});

interface MessagePaneProps {
  title: string;
  shown: ShownMessage;
  startsFolded?: boolean;
}

export function MessagePane({ title, shown, startsFolded = false }: MessagePaneProps): VNode {
  const pane = useRef<HTMLElement>(null);
  const [folded, setFolded] = useState(startsFolded);
  const [typed, setTyped] = useState<string>();
  const form = forms.value[title] ?? 'Pretty';
  const text = useMemo(() => bodyText(shown.message), [shown]);
  const { incomplete } = shown.message.body;
  const search = { label: `Find in ${title}`, typed, onInput: setTyped };

  function openSearch(): void {
    setFolded(false);
    setTyped(typed ?? '');
    requestAnimationFrame(() => pane.current?.querySelector('input')?.select());
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'f' && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      openSearch();
    } else if (event.key === 'Escape' && typed !== undefined) {
      event.preventDefault();
      setTyped(undefined);
      pane.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
    }
  }

  return (
    <section ref={pane} class={folded ? 'pane column folded' : 'pane column'} aria-label={title} onKeyDown={onKeyDown}>
      <div class="toolbar">
        <button class="plain grow" aria-expanded={!folded} onClick={() => setFolded(!folded)}>
          {folded ? <ChevronRight /> : <ChevronDown />} <b class="clip">{title}</b>
        </button>
        {!folded && (
          <>
            <Segmented
              label={`View of ${title}`}
              value={form}
              options={FORMS.map((name) => [name, name])}
              onChange={(chosen) => (forms.value = { ...forms.value, [title]: chosen })}
            />
            <IconButton
              icon={Search}
              label="Find (Ctrl+F)"
              onClick={() => (typed === undefined ? openSearch() : setTyped(undefined))}
            />
            <IconButton
              icon={Copy}
              label="Copy the body"
              disabled={!text}
              onClick={() => attempt(copyText(text ?? ''), 'Copied the body.')}
            />
          </>
        )}
      </div>
      {incomplete !== undefined && <Banner tone="warn">This body is incomplete: {incomplete}</Banner>}
      {!folded && form === 'Hex' && <AsHex title={title} message={shown.message} search={search} />}
      {!folded && form !== 'Hex' && (
        <AsText title={title} shown={shown} text={text} pretty={form === 'Pretty'} search={search} />
      )}
    </section>
  );
}

interface FormProps {
  title: string;
  search: { label: string; typed: string | undefined; onInput: (typed: string) => void };
}

function AsHex({ title, message, search }: FormProps & { message: Message }): VNode {
  const { bytes, incomplete } = message.body;
  const find = useCallback((wanted: string) => findBytes(bytes, wanted), [bytes]);
  if (bytes.length === 0)
    return <p class="hint padded">{incomplete === undefined ? 'No body.' : 'None of it was kept.'}</p>;
  return (
    <Finder {...search} placeholder="Text, or bytes as 0x00ff" find={find}>
      {(_, current) => <HexView label={`${title} bytes`} bytes={bytes} current={current} />}
    </Finder>
  );
}

function AsText(props: FormProps & { shown: ShownMessage; text: string | undefined; pretty: boolean }): VNode {
  const { title, search, shown, text = '', pretty } = props;
  const syntax = syntaxOf(shown.message, text);
  const body = usePretty(text, pretty ? syntax : undefined);
  const whole = useMemo(() => [shown.head, body.text].filter(Boolean).join('\n\n'), [shown, body.text]);
  const find = useCallback((wanted: string) => findText(whole, wanted), [whole]);
  return (
    <>
      <Finder {...search} placeholder="Find" find={find}>
        {(matches, current) => (
          <PagedCode
            label={`${title} text`}
            text={whole}
            syntax={syntax}
            headLength={shown.head.length}
            matches={matches}
            current={current}
          />
        )}
      </Finder>
      {body.note !== undefined && <p class="pane-note hint">{body.note}</p>}
      {props.text === undefined && <BinaryBody message={shown.message} />}
    </>
  );
}

/** Only raster images are drawn: they can hold no script and load nothing. */
function BinaryBody({ message: { headers, body } }: { message: Message }): VNode {
  const type = mediaType(headers);
  const [picture, setPicture] = useState<string>();
  useEffect(() => {
    if (!/^image\/(?:png|jpeg|gif|webp|avif|bmp|x-icon)$/.test(type)) return undefined;
    const url = URL.createObjectURL(new Blob([body.bytes], { type }));
    setPicture(url);
    return () => URL.revokeObjectURL(url);
  }, [body]);
  return (
    <p class="pane-note hint row">
      {picture && <img src={picture} alt="The body, as a picture" onError={() => setPicture(undefined)} />}
      Binary body: {type || 'no type given'}, {formatSize(body.bytes.length)}. Hex shows its bytes.
    </p>
  );
}
