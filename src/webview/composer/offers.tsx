/** The chips that the editor offers: the active file, which goes unless dropped, and a failed command and a related chat, which do not. */
import type { VNode } from 'preact';
import { plural } from '../../core/text';
import { Icon, IconButton } from '../controls/buttons';
import { post } from '../host';
import { postAndFocusBox } from '../state/focus';
import { status } from '../state/screen';

export function Offers(): VNode | null {
  const { activeFile: file, failedCommand: command, related } = status.value;
  if (!file && !command && !related) return null;
  return (
    <div class="chips">
      {file && (
        <div class="chip" role="group" aria-label="Active file">
          <button
            type="button"
            class="chip-open"
            title={`Show what goes of ${file.name} (about ${plural(file.tokens, 'token')})`}
            onClick={() => post({ type: 'offer', how: 'open-file' })}
          >
            <Icon name="eye" />
            <span class="clipped">{file.name}</span> <span class="quiet">{file.remark}</span>
          </button>
          <IconButton
            icon="close"
            label="Do not send"
            onClick={() => postAndFocusBox({ type: 'offer', how: 'drop-file' })}
          />
        </div>
      )}
      {related && (
        <div class="chip offered" role="group" aria-label="Related conversation">
          <button
            type="button"
            class="chip-open"
            title="This earlier conversation matches your message. Attach it"
            onClick={() => postAndFocusBox({ type: 'related', answer: 'attach' })}
          >
            <Icon name="history" />
            <span class="clipped" dir="auto">
              {related.title}
            </span>{' '}
            <span class="quiet">{related.day}</span>
          </button>
          <IconButton
            icon="close"
            label="Hide the related conversation"
            onClick={() => postAndFocusBox({ type: 'related', answer: 'dismiss' })}
          />
        </div>
      )}
      {command && (
        <div class="chip offered" role="group" aria-label="Failed command">
          <button
            type="button"
            class="chip-open"
            title={`${command} failed. Attach its output from the terminal`}
            onClick={() => postAndFocusBox({ type: 'offer', how: 'attach-command' })}
          >
            <Icon name="warning" />
            <span class="clipped">Attach output of {command}</span>
          </button>
          <IconButton
            icon="close"
            label="Hide the failed command"
            onClick={() => postAndFocusBox({ type: 'offer', how: 'drop-command' })}
          />
        </div>
      )}
    </div>
  );
}
