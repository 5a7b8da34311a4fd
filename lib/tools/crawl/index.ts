export interface CrawlCapabilities {}

export interface CrawlPlanning {}

export const crawlHandlers = {};

export const crawlPlanners = {};
