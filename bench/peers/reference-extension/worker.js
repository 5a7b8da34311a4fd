// The platform's floors: the least that an extension can do to record, to send in bulk and to answer a tool call.

const database = new Promise((resolve) => {
  const opening = indexedDB.open('bodies');
  opening.addEventListener('upgradeneeded', () => opening.result.createObjectStore('bodies', { autoIncrement: true }));
  opening.addEventListener('success', () => resolve(opening.result));
});

async function storeBody(tab, requestId) {
  const body = await chrome.debugger.sendCommand(tab, 'Network.getResponseBody', { requestId });
  (await database).transaction('bodies', 'readwrite').objectStore('bodies').add(body);
}

globalThis.record = async (url) => {
  chrome.debugger.onEvent.addListener((tab, method, { requestId }) => {
    if (method === 'Network.loadingFinished') void storeBody(tab, requestId);
  });
  const { id: tabId } = await chrome.tabs.create({ url: 'about:blank' });
  await chrome.debugger.attach({ tabId }, '1.3');
  await chrome.debugger.sendCommand({ tabId }, 'Network.enable', {
    enableDurableMessages: true,
    maxTotalBufferSize: 100e6,
  });
  await chrome.tabs.update(tabId, { url });
};

// An extension that merely may use `webRequest` or header rules has every tab's requests pass the browser process.
globalThis.idle = (url) => chrome.tabs.create({ url });

// `fetch` hides `Set-Cookie`, `Location` and the headers that were sent, so a true record takes these two events.
globalThis.hearHeaders = () => {
  const filter = { urls: ['http://*/*'], tabId: -1, types: ['xmlhttprequest'] };
  chrome.webRequest.onSendHeaders.addListener(() => {}, filter, ['requestHeaders', 'extraHeaders']);
  chrome.webRequest.onHeadersReceived.addListener(() => {}, filter, ['responseHeaders', 'extraHeaders']);
};

globalThis.sendInBulk = async (urls, atOnce) => {
  for (let first = 0; first < urls.length; first += 100) {
    const batch = urls.slice(first, first + 100).map((url, index) => ({ url, id: first + index + 1 }));
    await chrome.declarativeNetRequest.updateSessionRules({
      removeRuleIds: (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id),
      addRules: batch.map(({ id }) => ({
        id,
        condition: { urlFilter: `#${id}|`, tabIds: [-1] },
        action: { type: 'modifyHeaders', requestHeaders: [{ header: 'cookie', operation: 'set', value: `n=${id}` }] },
      })),
    });
    const queue = batch.values();
    const lane = async () => {
      for (const { url, id } of queue) {
        await (
          await fetch(`${url}#${id}`, { cache: 'no-store', credentials: 'omit', redirect: 'manual' })
        ).arrayBuffer();
      }
    };
    await Promise.all(Array.from({ length: atOnce }, lane));
  }
};

globalThis.answerCalls = async (serverUrl, token) => {
  const url = `${serverUrl}/api/v1/mcp`;
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const results = {
    initialize: {
      protocolVersion: '2025-11-25',
      capabilities: { tools: {} },
      serverInfo: { name: 'floor', version: '1' },
    },
    'tools/list': { tools: [{ name: 'check_scope', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: 'in' }] },
  };
  const answer = async (events) => {
    for await (const text of events) {
      for (const [, data] of text.matchAll(/^data: (.*)$/gm)) {
        const { connectionId, sessionId, message } = JSON.parse(data);
        if (connectionId) headers['sidescope-connection-id'] = connectionId;
        if (message?.id === undefined) continue;
        const body = JSON.stringify({ jsonrpc: '2.0', id: message.id, result: results[message.method] });
        void fetch(url, { method: 'POST', headers: { ...headers, 'sidescope-session-id': sessionId }, body });
      }
    }
  };
  void answer((await fetch(url, { headers })).body.pipeThrough(new TextDecoderStream()));
};

setInterval(() => void chrome.runtime.getPlatformInfo(), 20_000);
