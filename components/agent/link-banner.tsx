import type { VNode } from 'preact';
import { isOutside } from '../../lib/client/chat.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useSteadyLink } from '../../lib/client/use-agent.ts';
import { worker } from '../../lib/client/worker.ts';
import { Banner } from '../common/banner.tsx';

/** For the chat, where the server does not matter to a session with an outside agent. */
export function LinkBanner(): VNode | null {
  return isOutside.value ? null : <ServerBanner />;
}

/** Silent when connected, and when unpaired, which the pairing card speaks for. */
export function ServerBanner(): VNode | null {
  const link = useSteadyLink();
  switch (link.status) {
    case 'connecting':
      return <Banner tone="quiet">Connecting to the agent server at {link.serverUrl}…</Banner>;
    case 'offline':
      return (
        <Banner tone="warn" action={<button onClick={() => attempt(worker.reconnect())}>Retry now</button>}>
          <b>Offline.</b> {link.reason} Your messages are kept and sent when it is back.
        </Banner>
      );
    case 'rejected':
      return (
        <Banner tone="bad">
          <b>Pair again.</b> {link.reason}
        </Banner>
      );
    default:
      return null;
  }
}
