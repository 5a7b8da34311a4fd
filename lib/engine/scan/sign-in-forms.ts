import { textBody } from '../../core/body-text.ts';
import type { UnsentRequest } from '../../core/crawl/result.ts';
import type { HttpRequest } from '../../core/exchange.ts';
import { isSignIn } from '../../core/scan/sign-in.ts';
import { handlesIn, holdsHandle } from '../../core/secrets/handle.ts';
import { splitUrl } from '../../core/site-map/template.ts';
import type { Job } from '../../tools/handler.ts';
import type { Use } from '../dispatch/use.ts';

const MOST_FORMS = 3;
/** It is nobody's name, so no account can be locked, and nobody's password. */
const STAND_IN = 'sidescope-nobody';

function withStandIns({ body, contentType }: UnsentRequest): string {
  const bare = Array.from(handlesIn(body)).reduceRight(
    (text, { start, end }) => text.slice(0, start) + STAND_IN + text.slice(end),
    body,
  );
  return contentType.includes('urlencoded') ? bare.replace(/=(?=&|$)/g, `=${STAND_IN}`) : bare;
}

function requestOf(form: UnsentRequest): HttpRequest {
  const { method, url, contentType, pageUrl } = form;
  const { origin } = splitUrl(pageUrl);
  const headers = { 'Content-Type': contentType, Origin: origin, Referer: holdsHandle(pageUrl) ? origin : pageUrl };
  return { method, url, headers: Object.entries(headers), body: textBody(withStandIns(form)) };
}

/** A crawl never sends a sign-in form. This sends each once with made-up values, which gives a sample to audit. */
export async function trySignIns(
  { desk, warrant }: Use,
  job: Job,
  unsent: readonly UnsentRequest[],
): Promise<{ form: UnsentRequest; exchangeId: number }[]> {
  const forms = unsent.filter((form) => isSignIn(requestOf(form)) && !holdsHandle(form.url)).slice(0, MOST_FORMS);
  const results = await job.each(forms, async (form) => {
    const { method, url, headers, body } = requestOf(form);
    const edits = { method, url, setHeaders: headers, body: body.bytes };
    const { hops } = await desk.egress.send({ edits }, false, warrant);
    return { text: `Sent the form of ${url} with made-up values.`, group: 'audited', exchangeId: hops[0].id };
  });
  return forms.flatMap((form, place) => {
    const exchangeId = results[place]?.exchangeId;
    return exchangeId === undefined ? [] : { form, exchangeId };
  });
}
