import type { VNode } from 'preact';
import { useKnownModel, useSteadyLink } from '../../lib/client/use-agent.ts';
import { LinkBanner } from '../agent/link-banner.tsx';
import { ModelCard } from '../agent/model-card.tsx';
import { PairingCard } from '../agent/pairing-card.tsx';
import { Banner } from '../common/banner.tsx';
import { Disclosure } from '../common/disclosure.tsx';

export function AgentSettings(): VNode {
  const link = useSteadyLink();
  const model = useKnownModel();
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
