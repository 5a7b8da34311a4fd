import { NOBODY } from './stored.ts';

const NAME = /^[\p{L}\p{N}][\p{L}\p{N} _.@+-]{0,59}$/u;

export function isNobody(name: string): boolean {
  return [NOBODY, 'none', 'anonymous'].includes(name.trim().toLowerCase());
}

export function parseIdentityName(typed: string): string {
  const name = typed.trim();
  if (isNobody(name)) throw new Error(`"${name}" always means no credentials at all. Choose another name.`);
  if (!NAME.test(name)) throw new Error('A name has 1 to 60 letters, digits, spaces or any of _ . @ + -.');
  return name;
}

/** Stands for a user who is in the traffic and is not saved. No saved name can hold a `#`. */
export function sessionName(exchangeId: number): string {
  return `session of #${exchangeId}`;
}

export function parseSessionName(name: string): number | undefined {
  const id = /^session of #(\d+)$/.exec(name)?.[1];
  return id === undefined ? undefined : Number(id);
}
