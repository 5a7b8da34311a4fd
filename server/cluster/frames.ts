/** A notification's payload must be under 8,000 bytes, so a message goes in pieces, all in one transaction. */
const PIECE_CHARS = 7800;

/** Each payload is unlike the others, because PostgreSQL drops repeats within a transaction. */
export function toPayloads(sender: string, text: string): string[] {
  const data = Buffer.from(text).toString('base64');
  const count = Math.ceil(data.length / PIECE_CHARS);
  return Array.from({ length: count }, (_, index) => {
    return `${sender} ${count - index - 1} ${data.slice(index * PIECE_CHARS, (index + 1) * PIECE_CHARS)}`;
  });
}

/** Joins the pieces again. Those of one transaction arrive together and in order. */
export function payloadReader(onText: (sender: string, text: string) => void): (payload: string) => void {
  const pieces: string[] = [];
  return (payload) => {
    const [sender = '', left, data = ''] = payload.split(' ');
    pieces.push(data);
    if (left === '0') onText(sender, Buffer.from(pieces.splice(0).join(''), 'base64').toString());
  };
}
