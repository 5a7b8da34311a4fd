import { generate } from 'selfsigned';

/** A throwaway certificate for 127.0.0.1 that no browser trusts. */
export async function untrustedCertificate() {
  const extensions = [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }];
  const { private: key, cert } = await generate([{ name: 'commonName', value: '127.0.0.1' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions,
  });
  return { key, cert };
}
