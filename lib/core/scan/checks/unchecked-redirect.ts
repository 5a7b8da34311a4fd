import { mark } from '../../checks/check.ts';
import { readMarkup } from '../../checks/reading/markup.ts';
import type { Highlight } from '../../findings/finding.ts';
import { type Answer, headerOf, isPage, isRedirect } from '../answer.ts';
import type { Proof } from '../probe.ts';
import { firstOf, twice } from '../repeat.ts';
import { navigates } from '../script/sources.ts';
import type { PointCheck, Subject } from '../subject.ts';

const NAMES = /redir|return|forward|continue|(?:^|_)(?:next|url|uri|goto|go|to|dest(?:ination)?|back|target)(?:_|$)/;
const ADDRESS = /^(?:https?:)?\//i;

function refreshOf(answer: Answer): string | undefined {
  let content = headerOf(answer, 'refresh');
  if (isPage(answer) && /refresh/i.test(answer.text)) {
    readMarkup(answer.text, {
      wants: (name) => name === 'meta',
      open: ({ attributes }) => {
        if (attributes['http-equiv']?.toLowerCase() === 'refresh') content ??= attributes.content;
      },
    });
  }
  return content && /^[\s\d.]*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i.exec(content)?.[1];
}

function destinationOf(answer: Answer): string | undefined {
  return isRedirect(answer) ? headerOf(answer, 'location') : refreshOf(answer);
}

async function leadsTo({ sender }: Subject, answer: Answer, host: string): Promise<Highlight[] | undefined> {
  const isOurs = (name = ''): boolean => name.endsWith(host);
  const destination = destinationOf(answer);
  if (destination !== undefined) {
    if (!isOurs(URL.parse(destination, answer.exchange.request.url)?.hostname)) return undefined;
    return [...mark('response.headers', destination), ...mark('response.body', host)];
  }
  if (!isPage(answer) || !answer.text.includes(host) || !navigates(answer.text)) return undefined;
  const { leftFor } = await sender.probe.visit(sender.target, { page: answer, number: 0 });
  return leftFor.some(isOurs) ? mark('response.body', host) : undefined;
}

/** The later forms pass a check that looks only at the start of the address, or for a part of it. */
function* forms(subject: Subject): Generator<(host: string) => string> {
  const { point, baseline, canary } = subject;
  yield (host) => `https://${host}/`;
  if (destinationOf(baseline) === undefined && destinationOf(canary.answer) === undefined && !subject.isNamed(NAMES))
    return;
  yield (host) => `//${host}/`;
  yield (host) => `/\\${host}/`;
  const trusted = URL.parse(point.value) ?? new URL(baseline.exchange.request.url);
  if (!trusted.protocol.startsWith('http')) return;
  yield (host) => `${trusted.origin}@${host}/`;
  if (point.value.length > 1 && ADDRESS.test(point.value)) yield (host) => `https://${host}/?${point.value}`;
}

export const uncheckedRedirect: PointCheck = {
  id: 'unchecked-redirect',
  title: 'Open redirect',
  severity: 'medium',
  cwe: 601,
  impact: 'An address under .invalid, which cannot exist. The redirect is never followed.',
  description:
    'The application sends the browser on to any site that the request names. An attacker can make links that begin with this trusted host and end on a page of their own, for phishing or to steal tokens.',
  remedy: 'Parse the address as a browser would, and redirect only to this origin or to one on a fixed list.',
  supersedes: ['open-redirect'],
  async find(subject) {
    const { point, markers, baseline, accepted, echoed } = subject;
    // Nobody can make another's browser send a cookie or a header of their choosing.
    if (point.role === 'ambient' || point.kind === 'header') return undefined;
    const isFollowed = destinationOf(accepted.answer)?.includes(accepted.marker) === true;
    const isInScript = echoed && navigates(accepted.answer.text);
    if (!isFollowed && !isInScript && !subject.isNamed(NAMES) && !ADDRESS.test(point.value)) return undefined;
    return firstOf(forms(subject), (form) =>
      twice(async (): Promise<Proof | undefined> => {
        const host = markers.host();
        const proof = await subject.send(form(host));
        const highlights = await leadsTo(subject, proof, host);
        const seen = 'The response sends the browser to a made-up host that the value named.';
        return highlights && { proof, control: baseline, seen, highlights };
      }),
    );
  },
};
