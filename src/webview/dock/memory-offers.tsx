/** What memory asks of the user: leave to search earlier conversations, and whether to keep a rule. */
import type { VNode } from 'preact';
import type { Status } from '../../protocol/view';
import { Button, Icon, IconButton } from '../controls/buttons';
import { postAndFocusBox } from '../state/focus';

export function PermissionCard({ server }: NonNullable<Status['permission']>): VNode {
  const answer = (answer: 'once' | 'always' | 'no') => () => postAndFocusBox({ type: 'permission', answer });
  return (
    <div class="card" role="group" aria-label="Search earlier conversations">
      <div>
        <p class="card-title">Search earlier conversations?</p>
        <p class="quiet">The model asks to look. What it finds goes to {server}.</p>
      </div>
      <div class="buttons">
        <Button look="primary" label="Allow" onClick={answer('once')} />
        <Button label="Always allow" onClick={answer('always')} />
        <Button label="Don't allow" onClick={answer('no')} />
      </div>
    </div>
  );
}

export function NoteOffer({ text, replaces }: NonNullable<Status['noteOffer']>): VNode {
  const answer = (answer: 'save' | 'replace' | 'dismiss') => () =>
    postAndFocusBox({ type: 'note-offer', answer });
  return (
    <div class="note-offer" role="group" aria-label="Note suggestion">
      <Icon name="remember" />
      <p>
        <span dir="auto">“{text}”</span> <Button look="link" label="Remember" onClick={answer('save')} />
        {replaces && (
          <span class="quiet">
            {' or '}
            <Button look="link" label="Replace" onClick={answer('replace')} /> “{replaces}”
          </span>
        )}
      </p>
      <IconButton icon="close" label="Do not remember" onClick={answer('dismiss')} />
    </div>
  );
}
