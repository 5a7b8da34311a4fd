/** An image from a tool's result comes in a user message, which does not count as one. */
const isSaid = ({ role, content }) => role === 'user' && typeof content === 'string';

/** The tool results that the model has been given since the last user message, oldest first. */
export function resultsSoFar(messages): string[] {
  return messages
    .slice(messages.findLastIndex(isSaid))
    .filter(({ role }) => role === 'tool')
    .map(({ content }) => content);
}

export function lastUserText(messages): string {
  return messages.findLast(isSaid).content;
}

/** A script that makes the calls which the user's message spells out as JSON, one a step, and then says "Done." */
export function obey({ messages }) {
  const calls = JSON.parse(/^\[\[.*\]\]$/m.exec(lastUserText(messages))?.[0] ?? '[]');
  const next = calls[resultsSoFar(messages).length];
  return next ? { toolCalls: [{ name: next[0], args: next[1] }] } : { text: 'Done.' };
}
