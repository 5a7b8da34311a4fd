import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { ModelMessage } from 'ai';
import type { ChatMessage } from '../../lib/protocol/sessions.ts';

const SYSTEM_PROMPT = readFileSync(new URL('system-prompt.md', import.meta.url), 'utf8');

export function instructionsFor(context: string): string {
  return `${SYSTEM_PROMPT}\n## Session context\n\n${context}`;
}

export function toModelMessage({ kind, text, attachments }: ChatMessage): ModelMessage {
  // The target wrote the attachments, and cannot guess this tag to close it early.
  const tag = `attachment-${randomBytes(4).toString('hex')}`;
  const parts = [
    kind === 'notice' ? `[Sidescope notice] ${text}` : text,
    ...attachments.map((item) => `<${tag} label=${JSON.stringify(item.label)}>\n${item.text}\n</${tag}>`),
  ];
  return { role: 'user', content: parts.filter(Boolean).join('\n\n') };
}
