/** The agent server's base URL. Its token and all the chat cross this link, so plain HTTP is for this machine only. */
export function parseServerUrl(typed: string): string {
  const text = typed.trim();
  const url = URL.parse(/^[a-z]+:\/\//i.test(text) ? text : `http://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username !== '') {
    throw new Error('Write the address of the agent server like http://127.0.0.1:9080.');
  }
  if (url.protocol === 'http:' && !/^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(url.hostname)) {
    throw new Error('Plain HTTP is accepted only for a server on this machine. Use its https:// address.');
  }
  return url.origin + url.pathname.replace(/\/$/, '');
}
