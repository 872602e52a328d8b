/** Bedrock's runtime: a bearer key or a SigV4 signature, and replies in AWS's binary event stream. */
import { createHash, createHmac } from 'node:crypto';
import { demand, Refusal } from '../refusal.mjs';

const SIGNATURE = /^AWS4-HMAC-SHA256 Credential=(\w+)\/(\S+), SignedHeaders=(\S+), Signature=(\w+)$/;

export const bedrock = {
  route: /^\/model\/([^/]+)\/invoke-with-response-stream$/,
  contentType: 'application/vnd.amazon.eventstream',
  /** `awsKeys` maps the id of each access key to its secret. */
  checkAccess(incoming, bytes, { key, awsKeys = {} }) {
    if (incoming.headers.authorization !== `Bearer ${key}` && !isSigned(incoming, bytes, awsKeys))
      throw new Refusal('The security token included in the request is invalid.', 403);
  },
  toMessages({ anthropic_version: version, ...body }, { url }) {
    demand(version, 'anthropic_version: Field required');
    demand(!('model' in body || 'stream' in body), 'Extra inputs are not permitted');
    return { model: decodeURIComponent(bedrock.route.exec(url)[1]), stream: true, ...body };
  },
  errorBody: ({ message }) => ({ message }),
  framer: () => (event) =>
    event.type === 'error'
      ? frame(
          { ':message-type': 'exception', ':exception-type': 'serviceUnavailableException' },
          { message: event.error.message },
        )
      : frame(
          { ':message-type': 'event', ':event-type': 'chunk' },
          { bytes: Buffer.from(JSON.stringify(event)).toString('base64') },
        ),
};

function isSigned({ headers, url }, bytes, secrets) {
  const [, id, scope, names, signature] = SIGNATURE.exec(headers.authorization ?? '') ?? [];
  if (!secrets[id] || !scope.endsWith('/bedrock/aws4_request')) return false;
  const sha = (data) => createHash('sha256').update(data).digest('hex');
  const signed = names.split(';').map((name) => `${name}:${headers[name]}\n`);
  const canonical = [
    'POST',
    url.split('/').map(encodeURIComponent).join('/'),
    '',
    signed.join(''),
    names,
    sha(bytes),
  ];
  const text = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, sha(canonical.join('\n'))].join('\n');
  const sign = (key, part) => createHmac('sha256', key).update(part).digest();
  return [...scope.split('/'), text].reduce(sign, `AWS4${secrets[id]}`).toString('hex') === signature;
}

function frame(fields, payload) {
  const STRING = 7;
  const headers = Buffer.concat(
    Object.entries({ ...fields, ':content-type': 'application/json' }).flatMap(([name, value]) =>
      [[name.length], name, [STRING, 0, value.length], value].map((part) => Buffer.from(part)),
    ),
  );
  const body = Buffer.from(JSON.stringify(payload));
  const lengths = Buffer.concat([word(16 + headers.length + body.length), word(headers.length)]);
  const message = Buffer.concat([lengths, word(crc32(lengths)), headers, body]);
  return Buffer.concat([message, word(crc32(message))]);
}

function word(number) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(number);
  return bytes;
}

/** Node has its own only from 20.15 on. */
function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}
