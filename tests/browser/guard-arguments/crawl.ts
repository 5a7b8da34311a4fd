/** For each tool of the group, the arguments with which it works, beside those that go by name. */
export const crawlArguments = (_setting) => ({
  crawl: { max_pages: 2 },
});
