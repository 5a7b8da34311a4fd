import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { findExtension } from '../../server/launch/extension.ts';
import { scratchFolder } from '../support/command.ts';
import { launchUnattached } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { finished } from './page-support.ts';

it('opens no page in a browser that would not keep it in scope', async () => {
  const folder = scratchFolder();
  const target = await startTarget();
  onTestFinished(() => target.close().then(folder.remove));
  // Under another name the header is ignored, as an older browser ignores the real one.
  cpSync((await findExtension()).folder, folder.path, { recursive: true });
  const worker = join(folder.path, 'background.js');
  writeFileSync(worker, readFileSync(worker, 'utf8').replace(/(?<=\[["'`])Connection-Allowlist/, 'Unknown-Header'));
  const sidescope = await launchUnattached({
    args: ['--scope', target.origin, '--mode', 'autonomous'],
    env: { SIDESCOPE_EXTENSION_DIR: folder.path },
  });
  onTestFinished(() => sidescope.stop());

  for (const url of [target.origin, `${target.origin}/again`])
    expect(await finished(sidescope, 'navigate_page', { url })).toContain('does not enforce Connection-Allowlist');
  expect(target.requests).toEqual([]);
});
