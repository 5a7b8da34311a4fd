export interface CrawlApi {}

export interface CrawlState {}

export const INITIAL_CRAWL_STATE: CrawlState = {};
