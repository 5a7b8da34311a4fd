/** For each tool of the group, the arguments with which it works, beside those that go by name. */
export const scriptArguments = ({ ids }) => {
  const code = `return tools.get_exchange({ id: ${ids.echo} });`;
  return { run_script: { code }, save_script: { name: 'echo', code } };
};
