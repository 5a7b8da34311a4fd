import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { startTarget } from '../support/target.ts';
import { serve, tempDir } from './harness.ts';
import { connectPeer, listedAs, result } from './peer.ts';

const SUITE = join(import.meta.dirname, '../../node_modules/@modelcontextprotocol/conformance/dist/index.js');

/** docs/clients.md says why the others do not apply. */
const APPLY = [
  'server-initialize',
  'ping',
  'tools-list',
  'tools-call-simple-text',
  'tools-call-image',
  'tools-call-audio',
  'tools-call-embedded-resource',
  'tools-call-mixed-content',
  'tools-call-error',
  'json-schema-2020-12',
  'server-sse-multiple-streams',
  'prompts-list',
  'prompts-get-simple',
  'dns-rebinding-protection',
];

const text = { type: 'text', text: 'Some text' };
const image = { type: 'image', data: 'iVBORw0KGgo=', mimeType: 'image/png' };
const resource = { type: 'resource', resource: { uri: 'test://one', mimeType: 'text/plain', text: 'One' } };
const inputSchema = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  $defs: { address: { type: 'object', properties: { street: { type: 'string' } } } },
  properties: { address: { $ref: '#/$defs/address' } },
  additionalProperties: false,
};

/** The suite calls tools by fixed names, so the browser's side of the wire offers those. */
const TOOLS = {
  test_simple_text: () => ({ content: [text] }),
  test_image_content: () => ({ content: [image] }),
  test_audio_content: () => ({ content: [{ type: 'audio', data: 'UklGRg==', mimeType: 'audio/wav' }] }),
  test_embedded_resource: () => ({ content: [resource] }),
  test_multiple_content_types: () => ({ content: [text, image, resource] }),
  test_error_handling: () => result('It failed.', 'failed'),
  json_schema_2020_12_tool: listedAs({ inputSchema }, () => result('Done.')),
};

/** The suite sends no token. This adds ours, and leaves the rest alone, `Host` and `Origin` too. */
async function startTokenAdder({ url, token }) {
  const adder = await startTarget(({ method, headers, body }, response) => {
    const options = { method, headers: { ...headers, authorization: `Bearer ${token}` } };
    const onward = request(`${url}/mcp`, options, (reply) => {
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.on('error', () => response.destroy()).pipe(response);
    });
    if (headers.origin === adder.origin) onward.setHeader('origin', url);
    onward.on('error', () => response.destroy()).end(body);
    response.on('close', () => onward.destroy());
  });
  onTestFinished(() => adder.close());
  return adder;
}

test('/mcp passes the conformance scenarios that apply', { timeout: 120_000 }, async () => {
  const server = await serve();
  await connectPeer(server, TOOLS);
  const skill = join(server.dataDir, 'skills/test_simple_prompt');
  mkdirSync(skill, { recursive: true });
  writeFileSync(join(skill, 'SKILL.md'), '---\nname: test_simple_prompt\ndescription: A prompt.\n---\nSome text\n');

  const [{ origin }, out] = [await startTokenAdder(server), tempDir()];
  const args = [SUITE, 'server', '--url', `${origin}/mcp`, '--suite', 'all', '--output-dir', out];
  // Its status also counts the scenarios that do not apply.
  await promisify(execFile)(process.execPath, args, { timeout: 100_000 }).catch(() => {});

  const verdictOn = (scenario) => {
    const folder = readdirSync(out).find((name) => name.replace(/-\d{4}-\d\d-\d\dT.*/, '') === `server-${scenario}`);
    const checks = JSON.parse(readFileSync(join(out, folder, 'checks.json'), 'utf8'));
    const judged = checks.filter(({ status }) => status !== 'INFO');
    return [...new Set(judged.map(({ status, errorMessage }) => errorMessage ?? status))].join();
  };
  expect(APPLY.map((name) => [name, verdictOn(name)])).toEqual(APPLY.map((name) => [name, 'SUCCESS']));
});
