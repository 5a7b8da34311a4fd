import type { FunctionComponent } from 'preact';
import type { PanelTab } from '../../lib/client/navigation.ts';
import { lazy } from '../common/lazy.tsx';

/** The side panel opens on the chat, so no other view is part of its first load. */
export const VIEWS: Record<Exclude<PanelTab, 'Chat'>, FunctionComponent> = {
  Traffic: lazy(async () => (await import('../traffic/traffic-view.tsx')).TrafficView),
  Findings: lazy(async () => (await import('../findings/findings-view.tsx')).FindingsView),
  Access: lazy(async () => (await import('../access/access-view.tsx')).AccessView),
  'Site map': lazy(async () => (await import('../site-map/site-map.tsx')).SiteMap),
  Editor: lazy(async () => (await import('../editor/editor-view.tsx')).EditorView),
  Scan: lazy(async () => (await import('../scan/scan-view.tsx')).ScanView),
  Fuzzer: lazy(async () => (await import('../fuzz/fuzz-view.tsx')).FuzzView),
  Page: lazy(async () => (await import('../page/page-view.tsx')).PageView),
  Callbacks: lazy(async () => (await import('../callbacks/callbacks-view.tsx')).CallbacksView),
  Scripts: lazy(async () => (await import('../scripts/scripts-view.tsx')).ScriptsView),
  Decoder: lazy(async () => (await import('../decoder/decoder-view.tsx')).DecoderView),
  Notes: lazy(async () => (await import('../notes/notes-view.tsx')).NotesView),
  Files: lazy(async () => (await import('../files/files-view.tsx')).FilesView),
  Tasks: lazy(async () => (await import('../tasks/task-list.tsx')).TaskList),
  Activity: lazy(async () => (await import('../activity/activity-log.tsx')).ActivityLog),
};
