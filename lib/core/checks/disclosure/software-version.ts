import { type Check, markHeaders } from '../check.ts';

const HEADERS = ['Server', 'X-Powered-By', 'X-AspNet-Version', 'X-AspNetMvc-Version', 'X-Generator'].map(
  (name) => [name.toLowerCase(), name] as const,
);

/** Some services send a number that never changes. */
function namesVersion(value: string): boolean {
  return (
    /(?:^|[/ (v-])\d{1,4}\.\d/.test(value) && !/^(?:awselb|Microsoft-HTTPAPI|Apache-Coyote|Servlet|JSP)\//i.test(value)
  );
}

export const softwareVersion: Check = {
  id: 'software-version',
  title: 'Software version in a response header',
  severity: 'info',
  confidence: 'certain',
  cwe: 200,
  description:
    "A response header names the exact version of the server's software. An attacker can look up known flaws in that version without probing for them.",
  steps: ['Send the request in the evidence.', 'Read the highlighted header.'],
  remedy: 'Configure the server to leave the version out, and keep the software up to date.',
  applies: () => true,
  find: (view) =>
    HEADERS.filter(([name]) => namesVersion(view.header(name) ?? '')).map(([name, subject]) => ({
      subject,
      highlights: markHeaders(view, name),
    })),
};
