/** For each tool of the group, the arguments with which it works, beside those that go by name. */
export const scanArguments = ({ ids, origin }) => ({
  audit_requests: { ids: [ids['openapi.json'], ids.echo], state_changing: true, max_requests: 40 },
  crawl_and_audit: { url: `${origin}/echo?q=1`, max_requests: 40 },
});
