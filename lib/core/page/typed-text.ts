import { textBody } from '../body-text.ts';
import { EMPTY_BODY, type HttpRequest } from '../exchange.ts';
import { handlesIn } from '../secrets/handle.ts';
import { resolveHandles } from '../secrets/resolve.ts';
import type { Vault } from '../secrets/vault.ts';

export interface Typed {
  /** With real values in place of its handles. */
  text: string;
  holdsSecret: boolean;
  concerns: string[];
}

const post = (url: string, type: string, text: string): HttpRequest => ({
  method: 'POST',
  url,
  headers: [['Content-Type', type]],
  body: text === '' ? EMPTY_BODY : textBody(text),
});

/**
 * Judges text for a field as the request that the page would make of it, towards each of `urls`. A handle needs no
 * word from the tester only where its secret was sent before, as the whole value of a field with one of these names.
 */
export function resolveTyped(vault: Vault, text: string, names: readonly string[], urls: readonly string[]): Typed {
  if (!handlesIn(text).next().value) return { text, holdsSecret: false, concerns: [] };
  const asJson = (url: string, name: string): HttpRequest =>
    post(url, 'application/json', JSON.stringify({ [name]: text }));
  const asForm = (url: string, name: string): HttpRequest =>
    post(url, 'application/x-www-form-urlencoded', new URLSearchParams({ [name]: text }).toString());

  const concerns = urls.flatMap((url) => {
    const ways = [...names, 'a field'].flatMap((name) => [asForm(url, name), asJson(url, name)]);
    const judged = ways.map((request) => resolveHandles(vault, request).concerns);
    return judged.find(({ length }) => length === 0) ?? judged[0] ?? [];
  });
  const { body } = resolveHandles(vault, asForm(urls[0] ?? '', 'text')).request;
  const real = new URLSearchParams(new TextDecoder().decode(body.bytes)).get('text') ?? '';
  return { text: real, holdsSecret: true, concerns: [...new Set(concerns)] };
}
