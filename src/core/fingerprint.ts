/** A fast 64-bit hash that tells whether a request's start is what it was. Not for security. */

export function fingerprint(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x2545f491;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x5bd1e995);
    high ^= high >>> 15;
  }
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}

export function linesByFingerprint(text: string): Map<string, string> {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  return new Map(lines.map((line) => [fingerprint(line.trim()), line]));
}
