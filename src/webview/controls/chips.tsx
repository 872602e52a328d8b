/** Attachments, each with its name, and its size if that is large. */
import type { VNode } from 'preact';
import { plural } from '../../core/text';
import type { Chip } from '../../protocol/view';
import { post } from '../host';
import { Icon, IconButton } from './buttons';

const NOTABLE_TOKENS = 1000;

interface ChipsProps {
  chips: Chip[];
  /** The message that they belong to. Null for the draft. */
  owner: string | null;
  onRemove?: (index: number) => void;
}

export function Chips({ chips, owner, onRemove }: ChipsProps): VNode | null {
  if (chips.length === 0) return null;
  return (
    <ul class="chips" aria-label="Attachments">
      {chips.map(({ name, kind, tokens, remark }, index) => (
        <li class="chip">
          <button
            type="button"
            class="chip-open"
            title={`Open ${name} (about ${plural(tokens, 'token')})`}
            onClick={() => post({ type: 'open-attachment', id: owner, index })}
          >
            <Icon name={kind} />
            <span class="clipped">{name}</span>{' '}
            <span class="quiet">
              {[tokens >= NOTABLE_TOKENS && plural(tokens, 'token'), remark].filter(Boolean).join(' · ')}
            </span>
          </button>
          {onRemove && <IconButton icon="close" label={`Remove ${name}`} onClick={() => onRemove(index)} />}
        </li>
      ))}
    </ul>
  );
}
