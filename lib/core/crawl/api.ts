export const SCAN_TOOLS = ['crawl', 'audit_requests', 'crawl_and_audit'] as const;

export type ScanTool = (typeof SCAN_TOOLS)[number];

/** What an approval card would say of a scan. */
interface ScanPreview {
  summary: string;
  /** The most that it sends before it pauses. */
  requests: number;
  expectedMs: number;
}

export interface CrawlApi {
  /** Sends nothing. It fails as the call itself would. */
  previewScan(tool: ScanTool, args: Record<string, unknown>): Promise<ScanPreview>;
}
