import { mark } from '../../checks/check.ts';
import { headerOf, isInHeaders } from '../answer.ts';
import type { Proof } from '../probe.ts';
import { firstOf, twice } from '../repeat.ts';
import type { PointCheck } from '../subject.ts';

export const headerInjection: PointCheck = {
  id: 'header-injection',
  title: 'Response header injection',
  severity: 'medium',
  cwe: 113,
  impact: 'A line break, and a made-up header that means nothing.',
  description:
    'A line break in the value starts a new header of the response. An attacker can set cookies or security headers for a user who follows their link, and may be able to supply a whole page.',
  remedy: 'Refuse or encode line breaks in whatever goes into a header, or set headers through an API that does.',
  async find(subject) {
    const { point, markers, baseline, canary, accepted } = subject;
    if (point.kind === 'header') return undefined;
    if (![canary, accepted].some(({ answer, marker }) => isInHeaders(answer, marker))) return undefined;
    return firstOf(['\r\n', '\n'], (lineBreak) =>
      twice(async (): Promise<Proof | undefined> => {
        const [name, value] = [`x-${markers.word()}`, markers.word()];
        const proof = await subject.send(`${point.value}${lineBreak}${name}: ${value}`);
        if (!headerOf(proof, name)?.startsWith(value)) return undefined;
        const seen = 'The response has a header of its own that the value spelled out after a line break.';
        return { proof, control: baseline, seen, highlights: mark('response.headers', name, value) };
      }),
    );
  },
};
