import type { VNode } from 'preact';
import { state } from '../../lib/client/worker.ts';
import { LinkBanner } from '../agent/link-banner.tsx';
import { ModelCard } from '../agent/model-card.tsx';
import { PairingCard } from '../agent/pairing-card.tsx';
import { Banner } from '../common/banner.tsx';
import { Disclosure } from '../common/disclosure.tsx';

export function AgentSettings(): VNode {
  const { link, model } = state;
  const paired = link.status !== 'unpaired' && link.status !== 'rejected';
  return (
    <>
      <LinkBanner />
      {link.status === 'connected' && <Banner tone="good">Connected to the agent server at {link.serverUrl}</Banner>}
      {paired && model !== null && <ModelCard model={model} />}
      {paired ? (
        <Disclosure summary="Pair with another server">
          <PairingCard />
        </Disclosure>
      ) : (
        <PairingCard />
      )}
    </>
  );
}
