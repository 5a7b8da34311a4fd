/** Text copied from a chat or a document often comes in a Markdown code fence. */
export function unfenced(text: string): string {
  const opening = /^\s*```[\w-]*[ \t]*\r?\n/.exec(text)?.[0];
  const trimmed = text.trimEnd();
  return opening !== undefined && trimmed.endsWith('```') ? trimmed.slice(opening.length, -3) : text;
}
