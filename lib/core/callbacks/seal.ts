import { compactDecrypt, exportJWK, generateKeyPair } from 'jose';
import { type ReceivedRequest, receivedRequest, SEALING } from '../../protocol/callbacks.ts';
import { type PrivateKey, privateKey } from './stored.ts';

export async function newKey(): Promise<PrivateKey> {
  const pair = await generateKeyPair(SEALING.alg, { crv: 'P-256', extractable: true });
  return privateKey.parse(await exportJWK(pair.privateKey));
}

export async function unseal(sealed: string, key: PrivateKey): Promise<ReceivedRequest> {
  const only = { keyManagementAlgorithms: [SEALING.alg], contentEncryptionAlgorithms: [SEALING.enc] };
  // A copy, because jose freezes the key that it is given.
  const { plaintext } = await compactDecrypt(sealed, { ...key }, only);
  return receivedRequest.parse(JSON.parse(new TextDecoder().decode(plaintext)));
}
