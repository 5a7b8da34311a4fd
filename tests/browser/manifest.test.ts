import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EXTENSION_KEY } from '../../lib/protocol/extension.ts';
import { findExtension } from '../../server/launch/extension.ts';

const { folder } = await findExtension();
const built = (path) => readFileSync(join(folder, path), 'utf8');
const manifest = JSON.parse(built('manifest.json'));

test('the built manifest keeps stored data, and gives web pages no way in', () => {
  expect(manifest).toMatchObject({ key: EXTENSION_KEY, permissions: expect.arrayContaining(['unlimitedStorage']) });
  for (const way of ['content_scripts', 'externally_connectable', 'web_accessible_resources'])
    expect(manifest).not.toHaveProperty(way);
});

test('the security page gives a reason for each permission', () => {
  const page = readFileSync(join(import.meta.dirname, '../../docs/security.md'), 'utf8');
  expect(manifest.permissions.filter((permission) => !page.includes(`\`${permission}\``))).toEqual([]);
});

test('the side panel opens without the editor, the catalog or the schemas', () => {
  const scripts = Array.from(built('sidepanel.html').matchAll(/"(\/[^"]+\.js)"/g), ([, path]) => built(path)).join('');
  expect(scripts).toContain('Ask about the target');
  expect(['cm-editor', 'Replay request', 'ZodObject'].filter((mark) => scripts.includes(mark))).toEqual([]);
  expect(scripts.length).toBeLessThan(160_000);
});
