import { z } from 'zod';

/** A request that a page offered or tried, and that was held back because it may change something. Masked. */
export const unsentRequest = z.object({
  method: z.string(),
  url: z.string(),
  /** Empty with no body. */
  contentType: z.string(),
  body: z.string(),
  /** The page that it was on. */
  pageUrl: z.string(),
  /** The exchange that loaded that page. */
  pageId: z.int().optional(),
});

export type UnsentRequest = z.infer<typeof unsentRequest>;

/** All of it is masked, and is the same again after a resume. */
export interface CrawlResult {
  /** Recorded exchanges worth auditing: no static file, and a few at most of each route. */
  exchangeIds: number[];
  /** The URLs that the tab showed, client-side routes and fragments included. */
  pages: string[];
  unsent: UnsentRequest[];
  /** `sentSince` are those of `unsent` that the caller has gone on to send. */
  digest: (sentSince?: readonly UnsentRequest[]) => string;
}
