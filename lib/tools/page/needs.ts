import type { OpenTab } from '../../core/page/api.ts';
import type { PageEvent } from '../../core/page/events.ts';
import type { HeldCookie } from '../../core/page/held.ts';

/* Every text here is masked. */

export interface Snapshot {
  url: string;
  title: string;
  lines: string[];
}

export interface StoredValue {
  name: string;
  /** Missing for a value too short or too long to have one. */
  handle?: string;
  length: number;
  /** Where it is a JSON object. */
  keys: string[];
}

export interface StorageListing {
  origin: string;
  cookies: (Omit<HeldCookie, 'value'> & StoredValue)[];
  local: StoredValue[];
  session: StoredValue[];
  unlisted: number;
  databases: string[];
}

export interface Action {
  action: 'click' | 'type' | 'select' | 'press' | 'hover';
  ref: string;
  text?: string;
  submit?: boolean;
}

/** What one call did to the agent's tab. */
export interface Visit {
  sent: { id: number; method: string; url: string; status?: number; resourceType: string }[];
  failure?: string;
  settled: boolean;
  events: PageEvent[];
  /** Or why there is none. */
  snapshot: Snapshot | string;
}

export interface PageCapabilities {
  /** With no id, the agent's tab, or else the in-scope tab that the tester used last. */
  pages: {
    list(): Promise<OpenTab[]>;
    snapshot(tabId?: number): Promise<Snapshot & { isOwn: boolean }>;
    storage(tabId?: number): Promise<StorageListing>;
    /** Oldest first. */
    events(tabId?: number): Promise<{ events: PageEvent[]; isOwn: boolean }>;
    /** Of the page that the approval names. */
    screenshot(): Promise<{ url: string; image: string }>;
  };
  agentTab: {
    navigate(url: string, identity: string | undefined): Promise<Visit>;
    interact(action: Action): Promise<Visit>;
  };
  tester: { ask(request: string, url: string | undefined): Promise<{ done: boolean; note: string }> };
}

export interface PagePlanning {
  pages: {
    find(tabId?: number): Promise<{ tabId: number; url: string; isOwn: boolean }>;
    /** Who the agent's tab would be. Throws for an unknown identity. */
    identity(given: string | undefined): string | undefined;
    interaction(action: Action): Promise<{ summary: string; host: string; concerns: string[]; print: string }>;
    maskUrl(url: string): string;
  };
}
