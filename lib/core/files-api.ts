/** The one import, export or save that is under way. */
export interface Transfer {
  /** `Importing day.har` */
  label: string;
  /** From 0 to 1. */
  fraction: number;
}

export interface ImportReport {
  /** One line, such as "2 imported, 1 skipped". */
  summary: string;
  /** Reasons for skipping, and anything else that the tester should know. */
  notes: readonly string[];
  /** Rules that would bring imported hosts into scope. Until then the agent cannot read them. */
  outOfScope: readonly string[];
}

interface StorageUse {
  trafficBytes: number;
  /** All engagements, as the browser counts them. */
  totalBytes: number;
}

/** The part of the worker's API that deals in files. Progress is in the state's `transfer`. */
export interface FilesApi {
  /** HAR, Burp XML, OpenAPI, Postman, or a saved engagement, which opens as an engagement of its own. */
  importFile(file: File): Promise<ImportReport>;
  /** What a DevTools window had recorded, as HAR entries. Keeps those in scope that are not stored yet, and counts them. */
  takeDevtoolsEntries(entries: readonly unknown[]): Promise<number>;
  exportHar(query: string, masked: boolean): Promise<Blob>;
  saveEngagement(): Promise<Blob>;
  cancelTransfer(): Promise<void>;
  storageUse(): Promise<StorageUse>;
  /** Erases the matches of a query, but for the evidence of findings, and counts them. */
  prune(query: string): Promise<number>;
}
