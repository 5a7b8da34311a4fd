import { z } from 'zod';
import { type Answer, isPage } from './answer.ts';
import type { PageToAudit } from './audit-pages.ts';
import type { Probed } from './audit-point.ts';
import { runStored, runStoredInApp, showsUnsafely, storedXss } from './checks/stored-xss.ts';
import type { PointToAudit } from './order-points.ts';
import type { Probe, Proof } from './probe.ts';
import { firstOf } from './repeat.ts';
import type { Planted } from './script/breakouts.ts';
import type { Sender } from './sender.ts';
import type { RunPhase } from './steps.ts';
import { editsFor } from './subject.ts';
import { senderFor, type Surveyed } from './survey.ts';
import { describePoint, isNumeric } from './target.ts';

const MOST_SWEPT = 150;
/** Without writes, only a log or a list of recent searches can have kept anything. */
const MOST_SWEPT_AFTER_READS = 30;
const MOST_PLACES = 2;
const MOST_ROUTES = 8;

export type ProbedPoint = PointToAudit & Probed;

/** Where stored input may show: a read, or else the page of a write's form. */
type Place = Surveyed & { isForm: boolean };

async function look(probe: Probe, place: Place): Promise<Answer | undefined> {
  const sender = await senderFor(probe, place);
  if (!place.isForm) return sender.send();
  return sender.referrer === undefined ? undefined : sender.load(sender.referrer);
}

/** Later probes have overwritten what a form keeps just once, so each write gets a canary in all its texts again. */
async function plant(run: RunPhase, points: readonly ProbedPoint[]): Promise<ProbedPoint[]> {
  const texts = points.filter(
    ({ target, point, taken }) => target.writes && !target.signsIn && taken && !isNumeric(point),
  );
  const planted = await run({
    name: 'plant',
    items: [...Map.groupBy(texts, ({ target }) => target.id).values()],
    data: z.array(z.string()),
    alone: true,
    describe: ([first]) => `Store canaries through ${first?.target.route}`,
    async work(own, probe) {
      const markers = own.map(() => probe.markers.word());
      const edits = editsFor(
        own.map(({ point, specials }, index) => [point, { value: point.value + markers[index] + specials }]),
      );
      if (own[0]) await (await senderFor(probe, own[0])).send(edits);
      return markers;
    },
  });
  return planted.flatMap(({ item, data }) => item.map((each, index) => ({ ...each, marker: data[index] ?? '' })));
}

const canaryOf = ({ point, marker, specials }: ProbedPoint): Planted => ({ base: point.value, marker, specials });

interface Sighting {
  canary: ProbedPoint;
  place: Place;
  exchangeId: number;
}

async function sweep(run: RunPhase, places: readonly Place[], canaries: readonly ProbedPoint[]): Promise<Sighting[]> {
  const swept = await run({
    name: 'sweep',
    items: places,
    data: z.object({ exchangeId: z.int(), markers: z.array(z.string()) }),
    describe: ({ target, isForm }) => `Look for stored input ${isForm ? 'beside the form of' : 'in'} ${target.route}`,
    async work(place, probe) {
      const page = await look(probe, place);
      const folded = page?.text.toLowerCase() ?? '';
      const shown = canaries.filter(
        (each) => page && folded.includes(each.marker) && showsUnsafely(page, canaryOf(each)),
      );
      return { exchangeId: page?.exchange.id ?? 0, markers: shown.map(({ marker }) => marker) };
    },
  });
  return swept.flatMap(({ item: place, data: { exchangeId, markers } }) =>
    canaries.filter(({ marker }) => markers.includes(marker)).map((canary) => ({ canary, place, exchangeId })),
  );
}

async function prove(
  sender: Sender,
  { canary, place, exchangeId }: Sighting,
  pages: readonly PageToAudit[],
): Promise<Proof | undefined> {
  const { probe } = sender;
  const showing = await probe.recorded(exchangeId);
  if (isPage(showing)) {
    const reload = async (): Promise<Answer> => (await look(probe, place)) ?? showing;
    return runStored(sender, canary.point, { showing, planted: canaryOf(canary) }, reload);
  }
  const reader = await senderFor(probe, place);
  if (reader.referrer === undefined) return undefined;
  const page = await reader.load(reader.referrer);
  const routes = pages.filter(({ fragment }) => /^#!?\//.test(fragment)).map(({ fragment }) => fragment);
  const urls = ['', ...new Set(routes)].slice(0, MOST_ROUTES).map((fragment) => page.exchange.request.url + fragment);
  return isPage(page) ? runStoredInApp(sender, canary.point, { showing, page, urls }) : undefined;
}

/** Loads the pages again, and follows up each canary that one of them has kept. */
export async function auditStored(
  run: RunPhase,
  surveyed: readonly Surveyed[],
  points: readonly ProbedPoint[],
  pages: readonly PageToAudit[],
): Promise<void> {
  const open = points.filter(({ scripted }) => !scripted);
  const replanted = await plant(run, open);
  const { writes = [], reads = [] } = Object.groupBy(surveyed, ({ target }) => (target.writes ? 'writes' : 'reads'));
  const showing = (kind: string): Place[] =>
    reads.filter(({ survey }) => survey.shows === kind).map((each) => ({ ...each, isForm: false }));
  const forms = writes.filter(({ target }) => !target.signsIn).map((each) => ({ ...each, isForm: true }));
  const places =
    forms.length > 0
      ? [...forms, ...showing('page'), ...showing('data')].slice(0, MOST_SWEPT)
      : showing('page').slice(0, MOST_SWEPT_AFTER_READS);

  const sightings = await sweep(run, open.length > 0 ? places : [], [...open, ...replanted]);
  const byPoint = Map.groupBy(sightings, ({ canary }) => `${canary.target.id} ${canary.point.id}`);
  await run({
    name: 'stored',
    items: [...byPoint.values()].flatMap(([first, ...rest]) =>
      first ? [{ ...first.canary, seen: [first, ...rest] }] : [],
    ),
    data: z.null(),
    alone: true,
    describe: ({ target, point }) => `What ${describePoint(point)} of ${target.route} stores`,
    async work({ seen, ...item }, probe) {
      const sender = await senderFor(probe, item);
      const distinct = [...new Map(seen.map((each) => [each.exchangeId, each])).values()];
      const proof = await firstOf(distinct.slice(0, MOST_PLACES), (each) => prove(sender, each, pages));
      if (proof) await probe.report({ ...proof, check: storedXss, target: item.target, point: item.point });
      return null;
    },
  });
}
