export interface OpenTab {
  id: number;
  url: string;
  title: string;
  /** Whether it is the agent's fenced tab. */
  isOwn: boolean;
  identity?: string;
}

/** What the agent has asked the tester to do. */
export interface Errand {
  id: string;
  request: string;
  url?: string;
}

export interface PageApi {
  listPageTabs(): Promise<OpenTab[]>;
  /** Brings the agent's tab to the front, and lets it send as the tester until it is handed back. */
  takeOverAgentTab(): Promise<void>;
  handBackAgentTab(): Promise<void>;
  closeAgentTab(): Promise<void>;
  /** Opens its URL in an ordinary tab. */
  openErrand(id: string): Promise<void>;
  answerErrand(id: string, done: boolean, note: string): Promise<void>;
}

export interface PageState {
  agentTab: { id: number; url: string; identity?: string; byHand: boolean } | null;
  /** Hosts that fenced tabs were kept from, each as the rule that would allow it, and what was wanted of them. */
  blockedHosts: readonly { rule: string; count: number; types: readonly string[] }[];
  errands: readonly Errand[];
}

export const INITIAL_PAGE_STATE: PageState = { agentTab: null, blockedHosts: [], errands: [] };
