import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { formatSize } from '../../lib/client/format.ts';
import { prettyJson } from '../../lib/client/pretty-json.ts';
import { bodyText } from '../../lib/core/body-text.ts';
import { type Header, mediaType, type Message } from '../../lib/core/exchange.ts';
import { Banner } from '../common/banner.tsx';
import { Switch } from '../common/controls.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { Abridged, LongText } from '../common/text.tsx';

export function HttpStatus({ status }: { status: number }): VNode {
  const tone = status === 0 || status >= 500 ? 'bad' : status >= 400 ? 'warn' : status >= 300 ? 'quiet' : 'good';
  return <span class={`status mono ${tone}`}>{status === 0 ? 'no reply' : status}</span>;
}

export function HeaderList({ headers }: { headers: readonly Header[] }): VNode {
  return (
    <ul class="headers mono">
      {headers.map(([name, value]) => (
        <li>
          <b>
            <Abridged text={name} />:
          </b>{' '}
          <Abridged text={value} />
        </li>
      ))}
    </ul>
  );
}

export function MessageView({ title, message }: { title: string; message: Message }): VNode {
  return (
    <section class="message-view stack" aria-label={title}>
      <h3>{title}</h3>
      <Disclosure startsOpen summary={`Headers (${message.headers.length})`}>
        <HeaderList headers={message.headers} />
      </Disclosure>
      <BodyView message={message} />
    </section>
  );
}

function BodyView({ message }: { message: Message }): VNode {
  const { bytes, incomplete } = message.body;
  const text = useMemo(() => bodyText(message), [message]);
  const pretty = useMemo(() => text && prettyJson(text), [text]);
  const [indented, setIndented] = useState(true);
  const about = `${mediaType(message.headers) || 'no type given'}, ${formatSize(bytes.length)}`;
  return (
    <>
      {incomplete !== undefined && <Banner tone="warn">This body is incomplete: {incomplete}</Banner>}
      {text === '' && incomplete === undefined && <p class="hint">No body</p>}
      {text === undefined && <p class="hint">Binary body: {about}</p>}
      {text && (
        <>
          <div class="row hint">
            <span class="grow clip">Body: {about}</span>
            {pretty && (
              <Switch on={indented} onChange={setIndented}>
                Pretty
              </Switch>
            )}
          </div>
          <LongText text={(indented && pretty) || text} />
        </>
      )}
    </>
  );
}
