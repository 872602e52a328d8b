/** A fresh self-signed certificate, for the stand-in's `tls` option. Needs no openssl program. */
import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

const TAG = { integer: 0x02, bits: 0x03, oid: 0x06, text: 0x0c, time: 0x17, sequence: 0x30, set: 0x31 };
const ECDSA_WITH_SHA256 = Buffer.from('2a8648ce3d040302', 'hex');
const COMMON_NAME = Buffer.from('550403', 'hex');

export function untrustedCertificate() {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const algorithm = der('sequence', der('oid', ECDSA_WITH_SHA256));
  const name = der(
    'sequence',
    der('set', der('sequence', der('oid', COMMON_NAME), der('text', 'localhost'))),
  );
  const validity = der('sequence', der('time', '000101000000Z'), der('time', '491231000000Z'));
  const key = publicKey.export({ type: 'spki', format: 'der' });
  const claims = der('sequence', der('integer', [1]), algorithm, name, validity, name, key);
  const signed = der('sequence', claims, algorithm, der('bits', [0], sign('sha256', claims, privateKey)));
  return {
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    cert: new X509Certificate(signed).toString(),
  };
}

function der(tag, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = content.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.from([TAG[tag], ...length]), content]);
}
