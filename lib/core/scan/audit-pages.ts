import { z } from 'zod';
import { isScriptTag } from '../checks/reading/outline.ts';
import { readMarkup } from '../checks/reading/markup.ts';
import type { Answer } from './answer.ts';
import { findInPage } from './checks/dom-xss.ts';
import type { Probe } from './probe.ts';
import { sourcesIn } from './script/sources.ts';
import type { RunPhase } from './steps.ts';
import type { ActiveCheckId } from './stored.ts';
import type { Surveyed } from './survey.ts';

const MOST_SCRIPTS = 30;
/** Of the pages that have the same scripts and parameters. */
const MOST_ALIKE = 2;

/** A page, or one of its client-side routes. */
export type PageToAudit = Surveyed & { fragment: string };

function scriptsOf({ text, exchange }: Answer): { inline: string[]; urls: string[] } {
  const [inline, urls]: [string[], string[]] = [[], []];
  let start: number | undefined;
  readMarkup(text, {
    wants: (name) => name === 'script' || name === 'link',
    open(tag, at) {
      const { src, href, rel } = tag.attributes;
      const address = isScriptTag(tag) ? src : rel === 'modulepreload' ? href : undefined;
      const url = address === undefined ? undefined : URL.parse(address, exchange.request.url)?.href;
      if (url) urls.push(url);
      else if (isScriptTag(tag)) start = at + tag.source.length;
    },
    close(name, end) {
      if (name === 'script' && start !== undefined) inline.push(text.slice(start, end));
      start = undefined;
    },
  });
  return { inline, urls: urls.slice(0, MOST_SCRIPTS) };
}

async function read(
  probe: Probe,
  { survey, fragment }: PageToAudit,
): Promise<{ page: Answer; url: string; code: string[] }> {
  const page = await probe.recorded(survey.baseline[0]);
  const { inline, urls } = scriptsOf(page);
  const loaded = await Promise.all(urls.map((url) => probe.script(url)));
  return {
    page,
    url: page.exchange.request.url + fragment,
    code: [...inline, ...loaded.flatMap((text) => text ?? [])],
  };
}

/** Pages of one site share their scripts. Only what a script reads or writes, and not its data, sets a page apart. */
async function likenessOf(probe: Probe, item: PageToAudit): Promise<string | undefined> {
  const { code } = await read(probe, item);
  if (!sourcesIn(code)) return undefined;
  const active = code.filter((text) => /location|document\.URL|[sS]earchParams|message|HTML|write/.test(text));
  const names = item.target.points.filter(({ kind }) => kind === 'query').map(({ name }) => name);
  return JSON.stringify([active.map(({ length }) => length), names.toSorted(), item.fragment]);
}

/** Looks for flaws in what pages' own scripts do with their address. */
export async function auditPages(
  run: RunPhase,
  pages: readonly PageToAudit[],
  checks: readonly ActiveCheckId[],
): Promise<void> {
  const [chosen] = await run({
    name: 'scripts',
    items: pages.length > 0 ? [pages] : [],
    data: z.array(z.int()),
    describe: () => 'Read the scripts of each page',
    async work(all, probe) {
      const alike = new Map<string, number[]>();
      for (const [index, item] of all.entries()) {
        const key = await likenessOf(probe, item);
        if (key !== undefined) alike.set(key, [...(alike.get(key) ?? []), index]);
      }
      return [...alike.values()].flatMap((indexes) => indexes.slice(0, MOST_ALIKE));
    },
  });
  await run({
    name: 'pages',
    items: chosen?.data.flatMap((index) => pages[index] ?? []) ?? [],
    data: z.null(),
    describe: ({ target, fragment }) => `The scripts of ${target.route}${fragment}`,
    async work(item, probe) {
      const { page, url, code } = await read(probe, item);
      const sources = sourcesIn(code);
      const route = item.target.route + item.fragment.replace(/\?.*|^#[^!/].*/s, '');
      const target = { ...item.target, route, fragments: [item.fragment] };
      if (sources)
        for await (const flaw of findInPage(probe, { target, page, url, sources }, checks)) await probe.report(flaw);
      return null;
    },
  });
}
