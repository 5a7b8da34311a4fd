/** For each tool of the group, the arguments with which it works, beside those that go by name. */
export const callbackArguments = (_setting) => ({ create_callback: { label: 'Guard' } });
