import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { buildSchema, introspectionFromSchema } from 'graphql';
import { describe, expect, test } from 'vitest';
import { readDefinition } from '../../../lib/core/api-definition/read-definition.ts';
import { keyOf } from '../../../lib/core/site-map/route.ts';

const read = (given, from?) => readDefinition(typeof given === 'string' ? given : JSON.stringify(given), from);
const keys = (given, from?) => read(given, from).endpoints.map(keyOf);
const parameters = ({ parameters }) =>
  parameters.map(({ place, name, type, required }) => [place, name, type, required && '!'].filter(Boolean).join(' '));

const OPENAPI = {
  openapi: '3.1.0',
  servers: [{ url: 'https://ann:hunter22@{stage}.shop.test/v1/', variables: { stage: { default: 'api' } } }],
  security: [{ key: [] }],
  paths: {
    '/orders/{id}': {
      parameters: [{ name: 'id', in: 'path', required: true, schema: { type: 'integer' }, example: 'hunter22' }],
      put: {
        summary: 'Use key Zk3vQ9xT7bLw2RmP8sYd',
        requestBody: { content: { 'application/json': { schema: { $ref: '#/components/schemas/Order' } } } },
      },
    },
    '/remote': { $ref: 'https://elsewhere.test/paths.yaml' },
    '/loop': { $ref: '#/paths/~1loop' },
  },
  components: {
    securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } },
    schemas: {
      Order: {
        required: ['tags'],
        properties: { tags: { items: { type: 'string' } }, parent: { $ref: '#/components/schemas/Order' } },
      },
    },
  },
};

const POSTMAN = {
  info: { name: 'Shop' },
  variable: [
    { key: 'base', value: 'https://shop.test/api' },
    { key: 'apiKey', value: 'plainkey' },
    { key: 'who', value: 'private' },
  ],
  auth: { type: 'basic', basic: [{ key: 'password', value: 'hunter22' }] },
  item: [
    {
      item: [
        {
          name: 'Sign in with hunter22 or letmein',
          request: {
            method: 'post',
            url: { raw: '{{base}}/k/plainkey/:team/{{who}}/17?access_token=fromquery' },
            header: [{ key: 'Authorization', value: 'Bearer fromheader' }],
            body: { mode: 'raw', raw: '{"password": "letmein", "n": {{n}}}' },
          },
        },
      ],
    },
    { request: '{{unset}}/ping' },
    {
      request: {
        method: 'POST',
        url: '{{base}}/graphql',
        body: { mode: 'graphql', graphql: { query: '{ me(pin: "fromquery") }' } },
      },
    },
  ],
};

test('OpenAPI gives names and types, follows only local references, and keeps no credential', () => {
  const { endpoints, notes } = read(OPENAPI);
  expect(endpoints.map(keyOf)).toEqual(['PUT https://api.shop.test/v1/orders/{id}']);
  expect(parameters(endpoints[0])).toEqual([
    'path id integer !',
    'json $.tags[*] string !',
    'json $.parent object',
    'header X-Key API key',
  ]);
  expect(notes).toEqual([expect.stringContaining('other files')]);
  expect(JSON.stringify(endpoints)).not.toMatch(/hunter22|Zk3v/);
});

test("an address comes from the definition, from where it was found, or from the caller's choice", () => {
  const swagger = 'swagger: 2.0\nbasePath: /v1\nshared: &shared {get: {}}\npaths:\n  /a:\n    <<: *shared';
  expect(keys(swagger)).toEqual(['GET {host}/v1/a']);
  expect(keys(swagger, { foundAt: 'http://shop.test:3000/docs/api.yaml' })).toEqual(['GET http://shop.test:3000/v1/a']);
  expect(keys(`host: a.test\n${swagger}`, { baseUrl: 'https://b.test' })).toEqual(['GET https://b.test/v1/a']);
  expect(keys(swagger, { baseUrl: 'https://b.test/v9/' })).toEqual(['GET https://b.test/v9/a']);
});

test('Postman gives its requests, and none of its values', () => {
  const { endpoints } = read(POSTMAN);
  expect(endpoints.map(keyOf)).toEqual([
    'POST https://shop.test/api/k/{token}/{team}/{who}/{id}',
    'GET {host}/ping',
    'POST https://shop.test/api/graphql query {me}',
  ]);
  expect(parameters(endpoints[0])).toEqual([
    'query access_token',
    'header Authorization',
    'json $.password string',
    'json $.n number',
  ]);
  expect(JSON.stringify(endpoints)).not.toMatch(/hunter22|letmein|plainkey|private|fromquery|fromheader/);
});

test('a GraphQL schema and its introspection give the same operations', () => {
  const schema =
    'schema { query: Root, mutation: Mutation }\ntype Root { carts(ids: [ID!]!): [Int] }\ntype Mutation { pay: Int }';
  const from = { foundAt: 'https://shop.test/gql' };
  expect(keys(schema, from)).toEqual([
    'POST https://shop.test/gql query {carts}',
    'POST https://shop.test/gql mutation {pay}',
  ]);
  expect(parameters(read(schema).endpoints[0])).toEqual(['argument ids [ID!] !']);
  expect(read({ data: introspectionFromSchema(buildSchema(schema)) }, from)).toEqual(read(schema, from));
});

test.each([
  ['', 'not an API definition'],
  ['<html>swagger</html>', 'not an API definition'],
  ['{"log":{"entries":[]}}', 'not an API definition'],
  ['{"openapi":"3.0.0","paths":{"/a":', 'not valid JSON or YAML'],
  [
    'openapi: 3.0.0\npaths:\n  a: [hunter22\n b',
    /^This definition is not valid JSON or YAML at line \d\. Check that it is whole\.$/,
  ],
  [`openapi: 3.0.0\npaths: ${'['.repeat(100_000)}`, 'not valid JSON or YAML'],
  [`type Query { a: ${'['.repeat(100_000)}`, 'cannot be read'],
  ['openapi: 3.0.0', 'has no endpoints'],
])('bad input %# is refused with its cause', (text, reason) => expect(() => read(text)).toThrow(reason));

test('aliases that multiply are refused', () => {
  const levels = Array.from(
    { length: 12 },
    (_, level) => `l${level + 1}: &l${level + 1} {item: [${`*l${level},`.repeat(9)}]}`,
  );
  const bomb = ['openapi: null', 'info: {}', 'l0: &l0 {}', ...levels, 'item: [*l12]'].join('\n');
  expect(() => read(bomb)).toThrow('repeats its parts too often');
});

test('a wrong value anywhere gives endpoints or a plain error', async () => {
  const wrong = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('#/', '#/__proto__/constructor', '{{', '__proto__'),
  );
  await fc.assert(
    fc.property(
      fc.constantFrom(OPENAPI, POSTMAN),
      fc.integer({ min: 1, max: 50 }),
      wrong,
      (definition, place, value) => {
        let visited = 0;
        const text = JSON.stringify(definition, (_, original) => (visited++ === place ? value : original));
        try {
          return read(text).endpoints.every(({ segments }) => segments.length > 0);
        } catch (error) {
          return error.constructor === Error;
        }
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});

describe.skipIf(!process.env.SIDESCOPE_SAMPLES)('samples', () => {
  test.each(['openapi', 'postman'])('every %s file imports each of its operations', (format) => {
    const folder = join(process.env.SIDESCOPE_SAMPLES, format);
    for (const name of readdirSync(folder)) {
      const text = readFileSync(join(folder, name), 'utf8');
      const stated = text.match(
        format === 'postman' ? /"request":/g : /^ +"?(?:get|put|post|delete|patch)"?:/gm,
      ).length;
      // Each collection has two requests to one endpoint.
      expect(read(text).endpoints, name).toHaveLength(format === 'postman' ? stated - 1 : stated);
    }
  });
});
