import type { DraftAttachment } from '../core/chat.ts';
import { MAX_MESSAGE_CHARS } from '../protocol/sessions.ts';
import { formatCount } from './format.ts';

const MAX_UTF8_BYTES_PER_CHAR = 3;

export async function readAttachment(file: File): Promise<DraftAttachment> {
  const text = file.size > MAX_MESSAGE_CHARS * MAX_UTF8_BYTES_PER_CHAR ? undefined : await file.text();
  if (text?.includes('\0')) throw new Error(`${file.name} is not UTF-8 text. Only text files can be attached.`);
  if (text === undefined || text.length > MAX_MESSAGE_CHARS) {
    throw new Error(`${file.name} is over ${formatCount(MAX_MESSAGE_CHARS, 'character')}. Attach a part of it.`);
  }
  return { kind: 'text', label: file.name, text };
}
