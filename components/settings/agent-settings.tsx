import type { VNode } from 'preact';
import { useKnownModel, useSteadyLink } from '../../lib/client/use-agent.ts';
import { state } from '../../lib/client/worker.ts';
import { ServerBanner } from '../agent/link-banner.tsx';
import { ModelCard } from '../agent/model-card.tsx';
import { OutsideOffer } from '../agent/outside-card.tsx';
import { PairingCard } from '../agent/pairing-card.tsx';
import { SkillList } from '../agent/skill-list.tsx';
import { Banner } from '../common/banner.tsx';
import { Disclosure } from '../common/disclosure.tsx';

export function AgentSettings(): VNode {
  const link = useSteadyLink();
  const model = useKnownModel();
  const paired = link.status !== 'unpaired' && link.status !== 'rejected';
  return (
    <>
      {state.outsideAgent && <Banner tone="quiet">New sessions use the outside agent that is set below.</Banner>}
      <ServerBanner />
      {link.status === 'connected' && <Banner tone="good">Connected to the agent server at {link.serverUrl}</Banner>}
      {paired && model !== null && <ModelCard model={model} />}
      {link.status === 'connected' && <SkillList />}
      {paired ? (
        <Disclosure summary="Pair with another server">
          <PairingCard />
        </Disclosure>
      ) : (
        <PairingCard />
      )}
      <OutsideOffer />
    </>
  );
}
