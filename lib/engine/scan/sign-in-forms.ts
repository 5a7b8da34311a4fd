import type { UnsentRequest } from '../../core/crawl/result.ts';
import type { Header } from '../../core/exchange.ts';
import { handlesIn } from '../../core/secrets/handle.ts';
import { splitUrl } from '../../core/site-map/template.ts';
import type { Job } from '../../tools/handler.ts';
import type { Use } from '../dispatch/use.ts';

const MOST_FORMS = 3;
const SIGN_IN = /(?:log|sign)[-_]?(?:in|on)/i;
/** It is nobody's name, so no account can be locked, and nobody's password. */
const STAND_IN = 'sidescope-nobody';

function withStandIns({ body, contentType }: UnsentRequest): string {
  const bare = Array.from(handlesIn(body)).reduceRight(
    (text, { start, end }) => text.slice(0, start) + STAND_IN + text.slice(end),
    body,
  );
  return contentType.includes('urlencoded') ? bare.replace(/=(?=&|$)/g, `=${STAND_IN}`) : bare;
}

/** A crawl never sends a sign-in form. This sends each once with made-up values, which gives a sample to audit. */
export async function trySignIns(
  { desk, warrant }: Use,
  job: Job,
  unsent: readonly UnsentRequest[],
): Promise<number[]> {
  const forms = unsent.filter(
    ({ method, url, body }) =>
      method === 'POST' && SIGN_IN.test(splitUrl(url).path + body.slice(0, 500)) && handlesIn(url).next().done,
  );
  const results = await job.each(forms.slice(0, MOST_FORMS), async (form) => {
    const { method, url, contentType, pageUrl } = form;
    const setHeaders: Header[] = [
      ['Content-Type', contentType],
      ['Origin', splitUrl(pageUrl).origin],
      ['Referer', handlesIn(pageUrl).next().done ? pageUrl : splitUrl(pageUrl).origin],
    ];
    const { hops } = await desk.egress.send(
      { edits: { method, url, setHeaders, body: withStandIns(form) } },
      false,
      warrant,
    );
    return { text: `Sent the form of ${url} with made-up values.`, group: 'audited', exchangeId: hops[0].id };
  });
  return results.flatMap(({ exchangeId }) => exchangeId ?? []);
}
