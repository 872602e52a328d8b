/** A button that opens a list of the less used actions, in words. */
import type { TargetedKeyboardEvent, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type IconAction, IconButton } from './buttons';

const MARGIN = 4;

export function MoreActions({ actions }: { actions: IconAction[] }): VNode {
  const [isOpen, setOpen] = useState(false);
  const [anchor, list] = [useRef<HTMLSpanElement>(null), useRef<HTMLDivElement>(null)];
  const close = (): void => {
    anchor.current?.querySelector('button')?.focus();
    setOpen(false);
  };
  // As a popover it lies above the log, which would otherwise cut it off.
  useLayoutEffect(() => {
    if (!anchor.current || !list.current) return;
    list.current.showPopover();
    const [from, own] = [anchor.current.getBoundingClientRect(), list.current.getBoundingClientRect()];
    const top = from.bottom + own.height + MARGIN < innerHeight ? from.bottom : from.top - own.height;
    list.current.style.top = `${Math.max(MARGIN, top)}px`;
    list.current.style.left = `${Math.max(MARGIN, Math.min(from.left, innerWidth - own.width - MARGIN))}px`;
    list.current.querySelector('button')?.focus();
  }, [isOpen]);

  const onKeyDown = (event: TargetedKeyboardEvent<HTMLDivElement>): void => {
    const buttons = [...event.currentTarget.querySelectorAll('button')];
    const at = buttons.findIndex((button) => button === event.target);
    const next = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: -1 }[event.key];
    event.stopPropagation();
    if (next !== undefined) buttons.at(next % buttons.length)?.focus();
    else if (event.key === 'Escape' || event.key === 'Tab') close();
    else return;
    event.preventDefault();
  };

  return (
    <span
      ref={anchor}
      onFocusOut={({ relatedTarget }) =>
        anchor.current?.contains(relatedTarget as Node | null) || setOpen(false)
      }
    >
      <IconButton
        icon="more"
        label="More actions"
        expanded={isOpen}
        tabIndex={-1}
        onClick={() => setOpen(!isOpen)}
      />
      {isOpen && (
        <div
          ref={list}
          class="more-actions"
          popover="manual"
          role="group"
          aria-label="More actions"
          onKeyDown={onKeyDown}
        >
          {actions.map(({ label, hint, pressed, onClick }) => (
            <button
              type="button"
              aria-label={label}
              aria-pressed={pressed}
              aria-description={hint}
              onClick={() => {
                close();
                onClick();
              }}
            >
              {label}
            </button>
          ))}
        </div>
      )}
    </span>
  );
}
