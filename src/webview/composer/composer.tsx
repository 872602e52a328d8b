/** The message box with its attachments and buttons. */
import { useComputed } from '@preact/signals';
import type { TargetedEvent, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { IconButton } from '../controls/buttons';
import { Chips } from '../controls/chips';
import { canSend, sendDraft } from '../state/draft';
import { postAndFocusBox, requestFocus } from '../state/focus';
import { attachImageFiles } from '../state/images';
import { status } from '../state/screen';
import { tabBackToMessage } from '../transcript/message-keys';
import { MentionList } from './mention-list';
import { MessageBox } from './message-box';
import { SlashList, takeSlashKey } from './slash-commands';
import { Offers } from './offers';

export function Composer(): VNode {
  const { attachments, busy } = status.value;
  const isReady = useComputed(canSend).value;
  const send = (): void => {
    if (!takeSlashKey('Enter')) sendDraft();
    requestFocus('message');
  };

  return (
    <div class="composer" onKeyDown={tabBackToMessage}>
      <MentionList />
      <SlashList />
      <Offers />
      <Chips
        chips={attachments}
        owner={null}
        onRemove={(index) => postAndFocusBox({ type: 'remove-attachment', index })}
      />
      <MessageBox />
      <div class="composer-buttons">
        <ImagePicker />
        {busy && <IconButton icon="stop" label="Stop" onClick={() => postAndFocusBox({ type: 'stop' })} />}
        <IconButton
          icon="send"
          label="Send"
          hint={busy ? 'Send after this reply (Enter)' : 'Send (Enter)'}
          class={isReady ? 'ready' : 'idle'}
          onClick={send}
        />
      </div>
    </div>
  );
}

function ImagePicker(): VNode {
  const input = useRef<HTMLInputElement>(null);
  const attach = ({ currentTarget }: TargetedEvent<HTMLInputElement>): void => {
    attachImageFiles(currentTarget.files ?? []);
    // Or choosing the same file again would be no change.
    currentTarget.value = '';
    requestFocus('message');
  };

  return (
    <>
      <IconButton icon="attach" label="Attach image" class="leading" onClick={() => input.current?.click()} />
      <input ref={input} type="file" accept=".png,.jpg,.jpeg,.gif,.webp" multiple hidden onChange={attach} />
    </>
  );
}
