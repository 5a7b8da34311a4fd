import { z } from 'zod';

export const reportFormat = z.enum(['html', 'markdown', 'csv', 'json', 'sarif']);
export type ReportFormat = z.infer<typeof reportFormat>;

/**
 * A report is too long for a tool's result. `REPORT_TOOL {format}` builds a masked one, under the usual guards, and
 * its result starts with `report_id: ID`. The server can then ask for its text with `REPORT_METHOD`.
 */
export const REPORT_TOOL = 'generate_report';
export const REPORT_METHOD = 'sidescope/report';
export const reportParams = z.object({ id: z.string() });
export const reportResult = z.object({ text: z.string() });
