/** Images on their way to the host. They are prepared one at a time, and a send waits for them. */
import { serial } from '../../core/serial';
import { fitImage } from '../composer/fit-image';
import { post } from '../host';
import { conversation } from './screen';

const inOrder = serial();
let waiting = 0;

export function attachImageFiles(files: Iterable<File>): void {
  for (const file of files) attach(file.name || 'Pasted image', () => file);
}

export function attachEncodedImage(name: string, base64: string): void {
  attach(name, () => new Blob([decodeBase64(base64)]));
}

export function isPreparingImages(): boolean {
  return waiting > 0;
}

export function afterImages(action: () => void): void {
  if (isPreparingImages()) enqueue(action);
  else action();
}

function attach(name: string, read: () => Blob): void {
  const to = conversation.value;
  enqueue(async () => {
    try {
      post({ type: 'attach-image', image: await fitImage(name, read()) }, to);
    } catch {
      // The browser's decoders say "not an image" by throwing.
      post({ type: 'image-unreadable', name }, to);
    }
  });
}

function enqueue(step: () => void | Promise<void>): void {
  waiting++;
  void inOrder(async () => step()).finally(() => waiting--);
}

function decodeBase64(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}
