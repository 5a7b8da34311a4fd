import { chatMessage, type ChatMessage } from '../../lib/protocol/sessions.ts';
import type { Hub } from '../hub/hub.ts';
import { Refusal } from '../refusal.ts';
import type { SessionRow } from '../store/schema.ts';

/** Has the browser replace the secrets in a message that did not come from it. Any failure refuses the message. */
export async function maskMessage(
  hub: Hub,
  session: SessionRow,
  message: ChatMessage,
): Promise<{ message: ChatMessage; engagementId: string }> {
  const route = { account: session.account, sessionId: session.id, device: session.holder };
  const plain = [message.text, ...message.attachments.flatMap(({ label, text }) => [label, text])];
  const masking = hub.ask(route, (connection) => connection.mask(session.id, plain));
  const { engagementId, texts } = await masking.catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
    const cause = error instanceof Error ? error.message : String(error);
    throw new Refusal(503, `The browser could not mask the message (${cause}), so it was not stored. Send it again.`);
  });

  const masked = chatMessage.safeParse({
    ...message,
    text: texts[0],
    attachments: message.attachments.map((item, index) => {
      return { ...item, label: texts[2 * index + 1], text: texts[2 * index + 2] };
    }),
  });
  if (masked.success) return { message: masked.data, engagementId };
  throw texts.length < plain.length
    ? new Refusal(502, 'The browser masked only part of the message, so it was not stored. Update the extension.')
    : new Refusal(413, 'With its secrets masked, the message is too long. Shorten it and send it again.');
}
