import type { ModelMessage, ToolCallPart, ToolResultPart } from 'ai';

/** What was said, or what a tool answered. Reasoning and calls are left out. */
export function textOf({ content }: ModelMessage): string {
  if (typeof content === 'string') return content;
  return content
    .flatMap((part) => {
      if (part.type === 'text') return [part.text];
      const output = part.type === 'tool-result' ? part.output : undefined;
      return output?.type === 'text' || output?.type === 'error-text' ? [output.value] : [];
    })
    .join('\n');
}

export function callsOf({ content }: ModelMessage): ToolCallPart[] {
  return typeof content === 'string' ? [] : content.filter((part) => part.type === 'tool-call');
}

/** A tool's turn holds one result. */
export function resultOf(message: ModelMessage): ToolResultPart | undefined {
  return message.role === 'tool' ? message.content.find((part) => part.type === 'tool-result') : undefined;
}

/** A tester's message or a tool's result, with other text. */
export function withText(message: ModelMessage, value: string): ModelMessage {
  const result = resultOf(message);
  if (!result) return { role: 'user', content: value };
  const type = result.output.type === 'error-text' ? 'error-text' : 'text';
  return { role: 'tool', content: [{ ...result, output: { type, value } }] };
}

/** Results are stored as they come, but some providers pair them with their calls by position. */
export function inCallOrder(history: readonly ModelMessage[]): ModelMessage[] {
  const places = new Map(
    history.flatMap((message, index) =>
      callsOf(message).map(
        ({ toolCallId }, place, { length }) => [toolCallId, index + (place + 1) / (length + 1)] as const,
      ),
    ),
  );
  return history
    .map((message, index) => ({ message, place: places.get(resultOf(message)?.toolCallId ?? '') ?? index }))
    .toSorted((a, b) => a.place - b.place)
    .map(({ message }) => message);
}
