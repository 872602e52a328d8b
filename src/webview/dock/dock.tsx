/** What stands between the transcript and the box: notices, the alert, the card, the handoff, the queue. */
import type { VNode } from 'preact';
import type { Alert, Notice } from '../../protocol/view';
import { Button, Icon, IconButton } from '../controls/buttons';
import { post } from '../host';
import { postAndFocusBox } from '../state/focus';
import { conversation, fault, status } from '../state/screen';
import { HandoffEditor } from './handoff-editor';
import { NoteOffer, PermissionCard } from './memory-offers';
import { Queue } from './queue';
import { RestartCard } from './restart-card';

export function Dock(): VNode {
  const { notices, alert, card, handoff, activity, permission, noteOffer, running } = status.value;
  const pageNotices: Notice[] = fault.value
    ? [{ id: 'page', severity: 'warning', text: fault.value, buttons: [], dismissible: false }]
    : [];

  return (
    <div class="dock">
      <div class="notices" aria-live="polite">
        {[...pageNotices, ...notices].map((notice) => (
          <NoticeBanner key={notice.id} notice={notice} />
        ))}
        {permission && <PermissionCard {...permission} />}
        {noteOffer && <NoteOffer {...noteOffer} />}
        {running.map(({ id, command }) => (
          <div key={id} class="activity running" role="group" aria-label="Running command">
            <Icon name="terminal" />
            <code class="clipped" title={command}>
              {command}
            </code>
            <Button
              look="link"
              label="Send output so far"
              onClick={() => post({ type: 'running', id, how: 'send' })}
            />
            <IconButton
              icon="stop"
              label="Stop command"
              onClick={() => post({ type: 'running', id, how: 'stop' })}
            />
          </div>
        ))}
        {activity && (
          <div class="activity">
            <Icon name="waiting" />
            <Activity text={activity} />
          </div>
        )}
      </div>
      {alert && <AlertBanner alert={alert} />}
      {card && <RestartCard card={card} />}
      {handoff && <HandoffEditor key={conversation.value} handoff={handoff} />}
      <Queue />
    </div>
  );
}

/** A timer is not spoken at each change, unlike the live region around it. */
function Activity({ text }: { text: string }): VNode {
  const [before, seconds, after] = text.split(/(\d+ s)\b/);
  return (
    <span>
      {before}
      {seconds && <span role="timer">{seconds}</span>}
      {after}
    </span>
  );
}

function NoticeBanner({ notice }: { notice: Notice }): VNode {
  const dismiss = (): void => postAndFocusBox({ type: 'dismiss-notice', id: notice.id });
  return (
    <div class={`banner ${notice.severity}`}>
      <Icon name={notice.severity} />
      <BannerBody text={notice.text} buttons={notice.buttons} />
      {notice.dismissible && <IconButton icon="close" label="Dismiss" onClick={dismiss} />}
    </div>
  );
}

function AlertBanner({ alert }: { alert: Alert }): VNode {
  const severity = alert.isRemark ? 'info' : 'error';
  return (
    <div class={`banner ${severity}`} role="alert">
      <Icon name={severity} />
      <BannerBody text={alert.text} buttons={alert.buttons} />
    </div>
  );
}

function BannerBody({ text, buttons }: Alert): VNode {
  return (
    <div class="banner-body">
      <p>{text}</p>
      {buttons.length > 0 && (
        <div class="buttons">
          {buttons.map(({ action, label }) => {
            // The other actions open something that must keep the focus.
            const act = action === 'retry' ? postAndFocusBox : post;
            const look = action === 'retry' ? 'primary' : 'secondary';
            return <Button label={label} look={look} onClick={() => act({ type: 'action', action })} />;
          })}
        </div>
      )}
    </div>
  );
}
