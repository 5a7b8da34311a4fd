import type { ChatApi } from '../../core/chat-api.ts';
import type { ChatUpdate } from '../../core/chat.ts';
import { parseOrExplain } from '../../core/errors.ts';
import { modelSetup } from '../../protocol/model.ts';
import { skillList } from '../../protocol/sessions.ts';
import type { Engine } from '../engine.ts';

/** `closed` aborts when the view goes away. */
export function createChatApi(engine: Engine, closed: AbortSignal, onChat: (update: ChatUpdate) => void): ChatApi {
  const { chat, tray, latch, link, engagements } = engine;
  let watching = new AbortController();

  /** The agent's address is part of the scope. A query may hold a key, so the log has only the origin. */
  async function outsideAgentChanged(): Promise<void> {
    engagements.apply();
    await chat.outside.stopAll();
    const origin = URL.parse(chat.endpoint.current?.url ?? '')?.origin;
    await engagements.workspace.audit.addSetting(`Outside agent: ${origin ?? 'none'}`);
  }

  return {
    pair: (serverUrl, code) => engine.pairWithCode(serverUrl, code),
    reconnect: async () => engine.reconnect(),
    saveModel: (setup) => engine.saveModel(parseOrExplain(modelSetup, setup)),
    listSkills: async () => skillList.parse(await link.require().client.request('GET', '/skills')),
    setOutsideAgent: (url, authorization) => chat.endpoint.set(url, authorization).then(outsideAgentChanged),
    clearOutsideAgent: () => chat.endpoint.clear().then(outsideAgentChanged),

    attach: (drafts) => tray.add(drafts),
    detach: (index) => tray.set(tray.items.toSpliced(index, 1)),
    sendMessage: async (sessionId, text) => {
      const { items } = tray;
      await chat.send(sessionId, text, items);
      latch.release();
      await tray.set(tray.items.filter((item) => !items.includes(item)));
    },
    resendMessage: (sessionId, messageId, text) => chat.resend(sessionId, messageId, text).then(() => latch.release()),
    resumeSession: (sessionId) => chat.resume(sessionId).then(() => latch.release()),
    stopSession: async (sessionId) => {
      await Promise.all([chat.hostOf(sessionId).stop(sessionId), engine.pauseSession(sessionId)]);
    },
    watchSession: (sessionId) => {
      watching.abort();
      watching = new AbortController();
      return chat.feed.watch(sessionId, onChat, AbortSignal.any([closed, watching.signal]));
    },
    updateSession: (sessionId, changes) => chat.update(sessionId, changes),
    deleteSession: async (sessionId) => {
      await engine.pauseSession(sessionId);
      await chat.deleteSession(sessionId);
    },
    searchSessions: (words) => chat.search(words),
    exportSession: (sessionId) => chat.export(sessionId),
    otherSessions: () => chat.server.otherSessions(),
    claimSession: async (sessionId) => chat.server.claim(sessionId, (await chat.sessions.bind(sessionId)).engagementId),
  };
}
