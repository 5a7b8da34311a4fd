/** For each tool of the group, the arguments with which it works, beside those that go by name. */
export const fuzzArguments = (_setting) => ({
  save_payload_list: { name: 'words', values: ['a'] },
  fuzz_request: { points: ['path:1'], values: ['echo'] },
});
