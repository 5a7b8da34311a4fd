import { z } from 'zod';
import { Frontier, type Stop } from '../../core/crawl/frontier.ts';
import type { CrawlPlan } from '../../core/crawl/plan.ts';
import type { CrawlResult } from '../../core/crawl/result.ts';
import { endpointsOf, resultOf } from '../../core/crawl/summary.ts';
import { emptyVisit, visit as visitSchema } from '../../core/crawl/visit.ts';
import { counted, shorten } from '../../core/describe/budget.ts';
import type { TaskResult } from '../../core/task.ts';
import { jobOf, type Use } from '../dispatch/use.ts';
import { Visitor } from './visitor.ts';

const opening = z.object({ firstId: z.int(), url: z.string() });

/** Each visit is a step of the job. A resume reads the steps that have ended, and sends nothing for them. */
export async function runCrawl(use: Use, plan: CrawlPlan): Promise<CrawlResult> {
  const { desk } = use;
  const job = jobOf(use);
  const { traffic, secrets, siteMap } = desk.workspace;
  const now = { firstId: traffic.nextId, url: secrets.lens.url(plan.url) };
  const [first] = await job.each([now], (data) =>
    Promise.resolve({ text: `Started at ${data.url}`, group: 'crawl', data }),
  );
  const { firstId, url } = opening.safeParse(first?.data).data ?? now;
  const frontier = new Frontier(plan, url);
  job.digestWith(() => resultOf(frontier).digest());

  await using stack = new AsyncDisposableStack();
  let visitor: Visitor | undefined;
  async function step(stop: Stop): Promise<Omit<TaskResult, 'index'>> {
    visitor ??= stack.use(await Visitor.open(use, plan, frontier, firstId));
    const data = await visitor.visit(stop);
    const text = `${data.status || 'No answer'} ${shorten(stop.url, 200)}, ${counted(data.leads.length, 'new lead')}`;
    return { text, group: 'crawl', exchangeId: data.samples[0]?.id, data };
  }

  try {
    for (let stop = frontier.next(); stop; stop = frontier.next()) {
      job.expect(frontier.expected);
      const [result] = await job.each([stop], step);
      if (result?.group === 'skipped' && stop.depth === 0)
        throw new Error(result.text.replace(/^Step \d+ was skipped/, 'The crawl could not start'));
      frontier.record(
        stop,
        result?.group === 'unknown' ? undefined : (visitSchema.safeParse(result?.data).data ?? emptyVisit()),
      );
    }
  } finally {
    const mapped = siteMap.add(endpointsOf(frontier));
    // A full site map is no reason to lose the crawl's result.
    desk.reporting.problems.watch('add to the site map', mapped);
    await Promise.allSettled([mapped]);
  }
  job.expect(0);
  return resultOf(frontier);
}
