import { type Check, inBody } from '../check.ts';
import type { Content } from '../reading/content.ts';
import { notHandled } from '../retest.ts';

function schemaStart({ text }: Content): string | undefined {
  return /^\s{0,9}\{\s{0,9}"data"\s{0,9}:\s{0,9}\{\s{0,19}"__schema"\s{0,9}:\s{0,9}\{/.exec(text)?.[0];
}

export const graphqlIntrospection: Check = {
  id: 'graphql-introspection',
  title: 'GraphQL introspection is enabled',
  severity: 'info',
  confidence: 'certain',
  cwe: 200,
  description:
    "The GraphQL endpoint describes its whole schema on request, including operations that the application's pages never use. That is harmless for a public API, and otherwise saves an attacker the work of finding them.",
  steps: ['Send the request in the evidence.', 'Note that the response lists the types of the schema.'],
  remedy:
    'Turn off introspection in production unless the API is public, and authorise every operation whether or not it is advertised.',
  applies: (view) => view.kind === 'json' && view.succeeded && !view.isHostedFile,
  find: ({ content }) => inBody(content.once(schemaStart)),
  doubt: notHandled,
};
