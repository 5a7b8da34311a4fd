/** Every field of the query language, in the order in which completion offers them. */
export const QUERY_FIELDS = [
  { name: 'host', description: 'Host, with its port if the URL has one' },
  { name: 'path', description: 'Path, without the query string' },
  { name: 'url', description: 'Whole URL' },
  { name: 'method', description: 'Request method' },
  { name: 'status', description: 'Status code: 404, 5xx, >=400, 200-299, or 0 for no response' },
  { name: 'type', description: 'Media type (json, text/html) or resource type (fetch, script)' },
  { name: 'source', description: 'Who sent it: browser, agent, tester or import' },
  { name: 'identity', description: 'Identity that it was sent as' },
  { name: 'tag', description: 'A tag of its annotation' },
  { name: 'since', description: 'Started within 15m, 2h or 3d, or since an ISO date or time' },
  { name: 'header', description: 'Request or response headers, as "Name: value" lines' },
  { name: 'body', description: 'Request body, response body or stream messages' },
  { name: 'req.header', description: 'Request headers' },
  { name: 'req.body', description: 'Request body' },
  { name: 'res.header', description: 'Response headers' },
  { name: 'res.body', description: 'Response body' },
] as const;

export type FieldName = (typeof QUERY_FIELDS)[number]['name'];
