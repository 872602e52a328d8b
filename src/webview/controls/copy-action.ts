/** A copy button, which shows a tick for a moment after it is used. */
import { useState } from 'preact/hooks';
import { post } from '../host';
import type { IconAction } from './buttons';

const TICK_MS = 1200;

export function useCopyAction(label: string, read: () => string): IconAction {
  const [isCopied, setCopied] = useState(false);
  const onClick = (): void => {
    post({ type: 'copy', text: read() });
    setCopied(true);
    setTimeout(() => setCopied(false), TICK_MS);
  };
  return { icon: isCopied ? 'done' : 'copy', label, onClick };
}
