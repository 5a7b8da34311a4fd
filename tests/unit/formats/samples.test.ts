import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { describe, expect, test } from 'vitest';
import { Vault } from '../../../lib/core/secrets/vault.ts';
import { entry, fromHar, har, pairs, toHar } from './builders.ts';

const SAMPLES = process.env.SIDESCOPE_SAMPLES;
const readJson = (...path) => JSON.parse(readFileSync(join(SAMPLES, ...path), 'utf8').replace(/^\uFEFF/, ''));
const hashOf = (message) => createHash('sha256').update(message.body.bytes).digest('hex');

async function expectValidExports(readings) {
  const schemas = readdirSync(join(SAMPLES, 'har-schema')).map((name) => readJson('har-schema', name));
  const ajv = new Ajv({ strict: false });
  ajv.addMetaSchema(createRequire(import.meta.url)('ajv/dist/refs/json-schema-draft-06.json'));
  const validate = addFormats(ajv).addSchema(schemas).getSchema('har.json');
  for (const lens of [undefined, new Vault([]).lens]) {
    await validate(JSON.parse(await toHar(readings, lens)));
    expect(validate.errors).toBeNull();
  }
}

describe.skipIf(!SAMPLES)('sample HAR files', () => {
  test.each(SAMPLES ? readdirSync(join(SAMPLES, 'har')) : [])('%s imports, and exports as valid HAR', async (name) => {
    const { readings, exchanges, damage } = await fromHar(readFileSync(join(SAMPLES, 'har', name)), 4096);
    const requests = readJson('har', name).log.entries.filter(({ request }) => request.url.startsWith('http'));
    expect([exchanges.length, damage]).toEqual([requests.length, undefined]);
    await expectValidExports(readings.filter(({ exchange }) => exchange));

    const expected = name.replace(/har$/, 'json');
    if (!existsSync(join(SAMPLES, 'har-expected', expected))) return;
    expect(
      exchanges.map(({ request, response }) => [
        request.method,
        request.url,
        hashOf(request),
        response.status,
        hashOf(response),
      ]),
    ).toEqual(
      readJson('har-expected', expected).map(({ request, response }) => [
        request.method,
        `${request.scheme}://${request.host}${request.path}`,
        request.contentHash,
        response.status_code,
        response.contentHash,
      ]),
    );
  });

  test('odd URLs and cookies export as valid HAR', async () => {
    const urls = ['http://[::1]:8080/a[0]?q={"a"|^}&token=k7Qz9xLm2Vb8Rt4W#a#b', 'https://a.test/100% é\\'];
    const headers = pairs({ 'Set-Cookie': 'a=1; Expires=never\nb; Expires=Wed, 21 Oct 2037 07:28:00 GMT' });
    const { readings } = await fromHar(har(...urls.map((url) => entry({ request: { url }, response: { headers } }))));
    await expectValidExports(readings);
  });
});
