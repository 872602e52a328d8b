/** Content under a one-line title that folds it. */
import type { ComponentChildren, VNode } from 'preact';
import { Icon, type IconName } from './buttons';

interface FoldProps {
  title: ComponentChildren;
  icon?: IconName;
  /** Shown at the end of the title's line. */
  aside?: string;
  startsOpen?: boolean;
  children: ComponentChildren;
}

export function Fold({ title, icon, aside, startsOpen, children }: FoldProps): VNode {
  return (
    <details class="fold" open={startsOpen}>
      <summary>
        <Icon name="chevron" />
        {icon && <Icon name={icon} />}
        <span class="clipped">{title}</span>
        {aside && <span class="aside">{aside}</span>}
      </summary>
      <div class="fold-body">{children}</div>
    </details>
  );
}
