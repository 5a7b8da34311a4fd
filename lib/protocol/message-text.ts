import type { ChatMessage } from './sessions.ts';

/** How Sidescope's own words to the agent start. */
export const NOTICE = '[Sidescope notice]';

const MAX_TITLE_CHARS = 60;

/** The first line of the message, or else its first attachment's label, cut at a word. */
export function titleFor({ text, attachments }: Pick<ChatMessage, 'text' | 'attachments'>): string {
  const lines = [...text.split('\n'), ...attachments.map(({ label }) => label)];
  const line = lines.find((candidate) => /[\p{L}\p{N}]/u.test(candidate) && !candidate.startsWith('```')) ?? text;
  const tidy = line
    .replace(/^\s*(#+|[>*-])\s/, '')
    .replaceAll(/`|\*\*/g, '')
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  if (tidy.length <= MAX_TITLE_CHARS) return tidy;

  const lastSpace = tidy.lastIndexOf(' ', MAX_TITLE_CHARS);
  const atWord = lastSpace > MAX_TITLE_CHARS / 2;
  const end = atWord ? lastSpace : new Intl.Segmenter().segment(tidy).containing(MAX_TITLE_CHARS - 1)?.index;
  return `${tidy.slice(0, end).replace(/[,.;:]$/, '')}…`;
}

/** A message as an agent is given it. */
export function textForAgent({ kind, text, attachments }: ChatMessage): string {
  // The target wrote the attachments, and cannot guess this tag to close it early.
  const tag = `attachment-${crypto.randomUUID().slice(0, 8)}`;
  const parts = [
    kind === 'notice' ? `${NOTICE} ${text}` : text,
    ...attachments.map((item) => `<${tag} label=${JSON.stringify(item.label)}>\n${item.text}\n</${tag}>`),
  ];
  return parts.filter(Boolean).join('\n\n');
}
