import { z } from 'zod';
import { Denied } from '../../core/errors.ts';
import type { PageCapabilities, PagePlanning } from '../../tools/page/index.ts';
import type { Desk } from '../desk.ts';
import type { Makers, Use } from '../dispatch/use.ts';
import { findSource, listEvents, listStorage, openTabs, picture, readFrom } from './reading.ts';
import { takeSnapshot } from './snapshot.ts';

const pictured = z.object({ tabId: z.int(), url: z.string() });

export function pageCapabilities({ desk, warrant }: Use): Makers<PageCapabilities> {
  const { pages, workspace } = desk;
  const { lens, vault } = workspace.secrets;
  return {
    pages: () => ({
      list: async () =>
        (await openTabs(desk)).map((tab) => {
          // A page with no title is given its address, in a spelling that masking could miss.
          const isAddress = tab.title.includes(URL.parse(tab.url)?.host ?? '');
          return { ...tab, url: lens.url(tab.url), title: isAddress ? '' : lens.text(tab.title) };
        }),
      snapshot: (tabId) =>
        readFrom(desk, tabId, async ({ frames, own }) => ({
          ...(await takeSnapshot(frames, lens, own && pages.agentTab.refs)),
          isOwn: own !== undefined,
        })),
      storage: (tabId) => readFrom(desk, tabId, (source) => listStorage(desk, source)),
      events: (tabId) =>
        readFrom(desk, tabId, async (source) => ({ events: await listEvents(desk, source), isOwn: !!source.own })),
      screenshot: () => {
        const { tabId, url } = pictured.parse(warrant.binding);
        return readFrom(desk, tabId, async (source) => {
          if (lens.url(source.frames[0].url) !== url) throw new Denied('The tab has gone to another page since.');
          return { url, image: await picture(desk, source) };
        });
      },
    }),
    agentTab: () => ({
      navigate: (url, identity) =>
        pages.agentTab.navigate(
          url,
          identity === undefined ? undefined : workspace.identities.canonical(identity),
          warrant,
        ),
      interact: (action) => pages.agentTab.interact(action, warrant),
    }),
    tester: () => ({
      ask: async (request, url) => {
        if (desk.hooks.isUnattended())
          throw new Error('Nobody is there to ask: the browser is headless, and no panel is open.');
        const waiting = AbortSignal.any([warrant.signal, warrant.pause ?? []].flat());
        const { done, note } = await pages.errands.ask({ request, url }, waiting);
        return { done, note: vault.maskTyped(note.trim()) };
      },
    }),
  };
}

export function pagePlanning(desk: Desk): PagePlanning {
  const { pages, workspace } = desk;
  const { lens } = workspace.secrets;
  return {
    pages: {
      find: async (wanted) => {
        const { tabId, frames, own } = await findSource(desk, wanted);
        return { tabId, url: lens.url(frames[0].url), isOwn: own !== undefined };
      },
      identity: (given) =>
        given === undefined ? pages.agentTab.current?.identity : workspace.identities.canonical(given),
      interaction: async (action) => {
        const { summary, host, concerns, print } = await pages.agentTab.plan(action);
        return { summary, host, concerns, print };
      },
      maskUrl: (url) => lens.url(url),
    },
  };
}
