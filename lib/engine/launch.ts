import type { ScopeRule } from '../core/engagement.ts';
import { errorMessage, parseOrExplain } from '../core/errors.ts';
import { normalizeRule } from '../core/scope/rule.ts';
import { remember } from '../platform/storage/session-memory.ts';
import { launchOptions } from '../protocol/launch.ts';
import { BY_TESTER } from './engagements.ts';
import type { Engine } from './engine.ts';
import { importAll, receiveFiles } from './files/launch-files.ts';
import { parseServerUrl } from './link/server-address.ts';

function readRules(effect: ScopeRule['effect'], texts: readonly string[]): ScopeRule[] {
  return texts.map((text) => {
    try {
      return normalizeRule({ effect, text });
    } catch (cause) {
      throw new Error(`--${effect === 'include' ? 'scope' : 'exclude'} ${text}: ${errorMessage(cause)}`, { cause });
    }
  });
}

/** Takes the options of `sidescope start`. They add to the open engagement, and are kept like any other setting. */
export async function launch(engine: Engine, given: unknown): Promise<string[]> {
  const {
    serverUrl,
    token,
    include,
    exclude,
    imports = [],
    open,
    mode,
    rate,
    headless,
  } = parseOrExplain(launchOptions, given);
  const rules = [...readRules('include', include), ...readRules('exclude', exclude)];
  engine.approvals.headless = headless;
  await remember({ headless });

  // A saved engagement is opened first, so that everything else applies to it.
  const files = await receiveFiles(imports);
  const report = await importAll(engine, files, 'engagement');
  await engine.engagements.addRules(rules, BY_TESTER);
  report.push(...(await importAll(engine, files, 'text')));
  await engine.engagements.update(
    (current) => ({
      ...(mode && { mode }),
      ...(rate && { rules: { ...current.rules, requestsPerSecond: rate } }),
      ...(open.length > 0 && { recording: true }),
    }),
    BY_TESTER,
  );
  await engine.pair({ serverUrl: parseServerUrl(serverUrl), token });
  report.push(...(await importAll(engine, files, 'har', 'burp', 'definition')));
  for (const url of open) await engine.capture.open(url);
  await engine.capture.settled();
  return report;
}
