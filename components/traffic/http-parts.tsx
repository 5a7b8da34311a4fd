import type { VNode } from 'preact';
import type { Header } from '../../lib/core/exchange.ts';
import { Abridged } from '../common/text.tsx';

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
