import { CONTENT_TOKENS, fitLines, shorten } from '../../core/describe/budget.ts';
import { parseOrExplain } from '../../core/errors.ts';
import { ACTIVE_CHECK_IDS, activeCheckId, type ScanConfig, scanConfig } from '../../core/scan/stored.ts';
import type { Handler } from '../handler.ts';

function describeConfig({ name, checks, skip = [], maxPages, maxDepth, maxRequests }: ScanConfig): string {
  const limits = Object.entries({ max_pages: maxPages, max_depth: maxDepth, max_requests: maxRequests });
  const parts = [
    checks?.join(', ') ?? 'all checks',
    ...(skip.length > 0 ? [`skips ${shorten(skip.join(', '), 200)}`] : []),
    ...limits.flatMap(([limit, value]) => (value === undefined ? [] : `${limit} ${value}`)),
  ];
  return `${name}: ${parts.join('; ')}`;
}

function parseCheck(given: string): string {
  const id = activeCheckId.safeParse(given.trim().toLowerCase()).data;
  if (id) return id;
  throw new Error(`There is no active check "${shorten(given, 60)}". Use: ${ACTIVE_CHECK_IDS.join(', ')}.`);
}

export const listScanConfigs: Handler<'list_scan_configs'> = async (_, { scanConfigs }) => {
  const all = (await scanConfigs.list()).map(describeConfig);
  const lines = fitLines(all, CONTENT_TOKENS);
  const more = lines.length < all.length ? [`[${all.length - lines.length} more are in the Scan view.]`] : [];
  return [...lines, ...more].join('\n') || 'None is saved. Without one, a scan runs all checks.';
};

export const saveScanConfig: Handler<'save_scan_config'> = async (args, { scanConfigEditor, engagement }) => {
  const { name, checks, skip, max_pages: maxPages, max_depth: maxDepth, max_requests: maxRequests } = args;
  const allowed = engagement.rules.maxRequests;
  if (maxRequests !== undefined && maxRequests > allowed)
    throw new Error(`The rules of engagement allow a job ${allowed} requests. Only the tester can raise that.`);
  const chosen = checks && [...new Set(checks.map(parseCheck))];
  const config = parseOrExplain(scanConfig, { name, checks: chosen, skip, maxPages, maxDepth, maxRequests });
  await scanConfigEditor.save(config);
  return `Saved ${describeConfig(config)}`;
};
