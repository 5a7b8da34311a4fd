/** Credentials and all the chat cross this link, so plain HTTP is for this machine only. */
function parseAddress(typed: string, howToWrite: string): URL {
  const text = typed.trim();
  const url = URL.parse(/^[a-z]+:\/\//i.test(text) ? text : `http://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username !== '' || url.password !== '') {
    throw new Error(howToWrite);
  }
  if (url.protocol === 'http:' && !/^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(url.hostname)) {
    throw new Error('Plain HTTP is accepted only for a server on this machine. Use its https:// address.');
  }
  return url;
}

/** The agent server's base URL. */
export function parseServerUrl(typed: string): string {
  const url = parseAddress(typed, 'Write the address of the agent server like http://127.0.0.1:9080.');
  return url.origin + url.pathname.replace(/\/$/, '');
}

/** An outside agent's URL, whose last slash and query count. */
export function parseEndpointUrl(typed: string): string {
  const url = parseAddress(typed, 'Write the URL of the AG-UI endpoint like http://127.0.0.1:8000/agent.');
  return url.origin + url.pathname + url.search;
}
