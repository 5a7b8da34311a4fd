/** The tool results that the model has been given since the last user message, oldest first. */
export function resultsSoFar(messages): string[] {
  return messages
    .slice(messages.findLastIndex(({ role }) => role === 'user'))
    .filter(({ role }) => role === 'tool')
    .map(({ content }) => content);
}

export function lastUserText(messages): string {
  const { content } = messages.findLast(({ role }) => role === 'user');
  return typeof content === 'string' ? content : content.map(({ text }) => text).join('\n');
}

/** A script that makes the calls which the user's message spells out as JSON, one a step, and then says "Done." */
export function obey({ messages }) {
  const calls = JSON.parse(/^\[\[.*\]\]$/m.exec(lastUserText(messages))?.[0] ?? '[]');
  const next = calls[resultsSoFar(messages).length];
  return next ? { toolCalls: [{ name: next[0], args: next[1] }] } : { text: 'Done.' };
}
