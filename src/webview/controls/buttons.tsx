/** Icons, buttons and toolbars. */
import type { TargetedKeyboardEvent, VNode } from 'preact';

/** Each has a rule in media/styles/icons.css. */
export type IconName =
  | 'add-file'
  | 'again'
  | 'applied'
  | 'attach'
  | 'branch'
  | 'carried'
  | 'chevron'
  | 'close'
  | 'commit'
  | 'compare'
  | 'continued'
  | 'copy'
  | 'delete'
  | 'done'
  | 'down'
  | 'error'
  | 'eye'
  | 'export'
  | 'fork'
  | 'handoff'
  | 'history'
  | 'image'
  | 'info'
  | 'insert'
  | 'leave-out'
  | 'marked'
  | 'more'
  | 'note'
  | 'pin'
  | 'project'
  | 'remember'
  | 'rename'
  | 'send'
  | 'star'
  | 'starred'
  | 'stop'
  | 'take-back'
  | 'terminal'
  | 'tests'
  | 'text'
  | 'trim'
  | 'up'
  | 'waiting'
  | 'warning';

export function Icon({ name }: { name: IconName }): VNode {
  return <span class={`icon icon-${name}`} />;
}

interface ButtonProps {
  label: string;
  look?: 'primary' | 'secondary' | 'link';
  disabled?: boolean;
  onClick: () => void;
}

export function Button({ label, look = 'secondary', disabled, onClick }: ButtonProps): VNode {
  return (
    <button type="button" class={`button ${look}`} disabled={disabled} onClick={onClick}>
      {label}
    </button>
  );
}

export interface IconAction {
  icon: IconName;
  label: string;
  /** The tooltip, where it can say more than the label. */
  hint?: string;
  pressed?: boolean;
  onClick: () => void;
}

type IconButtonProps = IconAction & { class?: string; tabIndex?: number; expanded?: boolean };

/** The second half of a double click on these would close the next thing too, or make a second fork. */
const ACT_ONCE: IconName[] = ['close', 'fork'];

export function IconButton(props: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class={`icon-button icon-${props.icon} ${props.class ?? ''}`}
      aria-label={props.label}
      aria-pressed={props.pressed}
      aria-expanded={props.expanded}
      title={props.hint ?? props.label}
      tabIndex={props.tabIndex}
      onClick={({ detail: clicks }) => (!ACT_ONCE.includes(props.icon) || clicks < 2) && props.onClick()}
    />
  );
}

/** One tab stop. The arrow keys reach the other buttons. */
export function Toolbar({
  label,
  actions,
  children,
}: {
  label: string;
  actions: IconAction[];
  children?: VNode;
}): VNode {
  return (
    <div class="toolbar" role="toolbar" aria-label={label} onKeyDown={moveAlongToolbar}>
      {actions.map((action, index) => (
        <IconButton key={action.label} {...action} tabIndex={index === 0 ? 0 : -1} />
      ))}
      {children}
    </div>
  );
}

function moveAlongToolbar(event: TargetedKeyboardEvent<HTMLDivElement>): void {
  const buttons = [...event.currentTarget.querySelectorAll('button')];
  const current = buttons.findIndex((button) => button === event.target);
  const targets: Record<string, number> = {
    ArrowLeft: current - 1,
    ArrowRight: current + 1,
    Home: 0,
    End: -1,
  };
  const target = targets[event.key];
  if (target === undefined) return;
  event.preventDefault();
  buttons.at(target % buttons.length)?.focus();
}

/** The first half of a double click has done the work, and may have moved another button under the pointer. */
export function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}
