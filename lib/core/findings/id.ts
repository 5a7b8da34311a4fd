/** Takes `F3`, `f3` or `3`. */
export function parseFindingId(text: string): number {
  const digits = /^\s*f?(\d{1,9})\s*$/i.exec(text)?.[1];
  if (digits === undefined) throw new Error('A finding is named like F3. list_findings shows them.');
  return Number(digits);
}
