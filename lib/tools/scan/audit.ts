import type { Handler, Planner } from '../handler.ts';

export const planAuditRequests: Planner<'audit_requests'> = (args, { auditPlanner }) => {
  if (args.ids && args.query !== undefined) throw new Error('Give query or ids, not both.');
  return auditPlanner.requests(args);
};

export const auditRequests: Handler<'audit_requests'> = (_, { auditor }) => auditor.run();

export const planCrawlAndAudit: Planner<'crawl_and_audit'> = (args, { auditPlanner }) => auditPlanner.crawl(args);

export const crawlAndAudit: Handler<'crawl_and_audit'> = (_, { auditor }) => auditor.run();
