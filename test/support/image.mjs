const ONE_PIXEL_PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

export function imageAttachment(name) {
  return { kind: 'image', name, mediaType: 'image/png', data: ONE_PIXEL_PNG, width: 1, height: 1 };
}
