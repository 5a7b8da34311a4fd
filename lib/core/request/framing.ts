/** Recorded headers that describe one connection or one body, and that the browser writes afresh. */
export const FRAMING = new Set([
  'connection',
  'content-length',
  'host',
  'keep-alive',
  'proxy-connection',
  'transfer-encoding',
]);
