/** Links. The host opens them; the page never navigates. */
import type { ComponentChildren, VNode } from 'preact';
import type { Intent } from '../../protocol/intents';
import { post } from '../host';
import type { FileTarget } from './targets';

export function WebLink({ url, children }: { url: string; children: ComponentChildren }): VNode {
  return (
    <a href={url} title={url} onClick={(event) => follow(event, { type: 'open-link', url })}>
      {children}
    </a>
  );
}

interface PathLinkProps {
  target: FileTarget;
  label?: string;
  children: ComponentChildren;
}

export function PathLink({ target, label, children }: PathLinkProps): VNode {
  const open = (event: MouseEvent): void => follow(event, { type: 'open-path', ...target });
  return (
    <a href="#" class="path" aria-label={label} title={`Open ${target.path}`} onClick={open}>
      {children}
    </a>
  );
}

function follow(event: MouseEvent, intent: Intent): void {
  event.preventDefault();
  // VS Code opens any link whose click reaches the window, prevented or not.
  event.stopPropagation();
  post(intent);
}
