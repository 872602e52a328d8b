/** A message and its reply, with what has become of them: pinned, left out, trimmed, applied. */
import { useComputed } from '@preact/signals';
import type { VNode } from 'preact';
import { excerpt } from '../../core/text';
import type { ExchangeItem, ReplyView } from '../../protocol/view';
import { Button, Icon, IconButton, Toolbar, type IconName } from '../controls/buttons';
import { Chips } from '../controls/chips';
import { useCopyAction } from '../controls/copy-action';
import { Fold } from '../controls/fold';
import { memo } from '../controls/memo';
import { MoreActions } from '../controls/more-actions';
import { PlainText } from '../controls/plain-text';
import { postAndFocusBox } from '../state/focus';
import { isBusy, lastExchange, offersRetry, trimmedThrough } from '../state/screen';
import {
  deleteAction,
  forkAction,
  leaveOutAction,
  pinAction,
  rememberAction,
  TAKE_BACK,
  tryAgainAction,
} from './actions';
import { Changes, Superseded } from './changes';
import { Parts } from './steps';

/** Past this many characters, an earlier exchange is laid out only when it nears the screen. */
const HEAVY_LENGTH = 6000;

const LEFT_OUT_LABELS = { 'by-user': 'Left out', refused: 'Left out: the server refused it' };

export function ExchangeView({ exchange }: { exchange: ExchangeItem }): VNode {
  const { reply, recalled, ...message } = exchange;
  const isLast = useComputed(() => lastExchange.value === exchange.id).value;
  const canRedo = isLast && !isBusy.value && reply?.state !== 'streaming';
  // One warning is enough, and the alert has the cause and Retry.
  const isInAlert = isLast && offersRetry.value;
  const classes = ['exchange'];
  if (exchange.leftOut) classes.push('left-out');
  if (isLast) classes.push('last');
  else if (lengthOf(exchange) > HEAVY_LENGTH) classes.push('heavy');

  const both = (
    <div class={classes.join(' ')}>
      <UserMessage {...message} canTakeBack={canRedo && !reply} />
      {recalled && <Parts parts={[recalled]} exchange={exchange.id} isStreaming={false} />}
      {reply && <Reply exchange={exchange} reply={reply} canRedo={canRedo} />}
      {exchange.failure && !isInAlert && <Failure id={exchange.id} cause={exchange.failure} />}
    </div>
  );
  if (!exchange.isFolded) return both;
  return (
    <Fold icon="applied" title={foldedTitle(exchange)}>
      {both}
    </Fold>
  );
}

function foldedTitle({ applied = '', text, attachments }: ExchangeItem): string {
  const files = applied.split(', ');
  const changed = files.length > 1 ? `${files.length} files` : applied.split('/').at(-1);
  return `Changed ${changed} for “${excerpt(text, 120) || attachments[0]?.name}”`;
}

function lengthOf({ text, reply }: ExchangeItem): number {
  const parts = reply?.parts ?? [];
  return parts.reduce((sum, part) => sum + (part.kind === 'text' ? part.text.length : 0), text.length);
}

const UserMessage = memo(
  (message: Omit<ExchangeItem, 'reply' | 'recalled'> & { canTakeBack: boolean }): VNode => {
    const { id, text, pinned, leftOut } = message;
    const actions = [
      useCopyAction('Copy', () => text),
      ...(message.alone ? [] : [pinAction(id, 'user', pinned)]),
      forkAction(id),
    ];
    const more = [
      leaveOutAction(id, leftOut !== undefined),
      rememberAction(id, 'user'),
      ...(message.canTakeBack ? [TAKE_BACK] : []),
      deleteAction(id),
    ];
    const isTrimmed = message.turn <= trimmedThrough.value && !pinned && !leftOut && !message.alone;
    const showTime = (event: PointerEvent): void => {
      // Not while drawing: the first use of Intl costs tens of milliseconds.
      if (event.currentTarget instanceof HTMLElement) {
        event.currentTarget.title = `Turn ${message.turn} · ${new Date(message.at).toLocaleString()}`;
      }
    };

    return (
      <article class="message user" aria-label="You" tabIndex={0}>
        {text !== '' && (
          <div class="bubble" onPointerEnter={showTime}>
            <PlainText text={text} />
          </div>
        )}
        <Chips chips={message.attachments} owner={id} />
        <div class="message-foot">
          {pinned && !leftOut && <Badge icon="pin" label="Pinned" />}
          {leftOut && <Badge icon="leave-out" label={LEFT_OUT_LABELS[leftOut]} />}
          {isTrimmed && <Badge icon="trim" label="Trimmed" />}
          {message.alone && <Badge icon="info" label="Asked without history" />}
          <Toolbar label="Actions" actions={actions}>
            <MoreActions actions={more} />
          </Toolbar>
        </div>
      </article>
    );
  },
);

function Failure({ id, cause }: { id: string; cause: string }): VNode {
  return (
    <p class="remark">
      <Icon name="warning" />
      <span>
        Not answered. {cause}{' '}
        <Button look="link" label="Retry" onClick={() => postAndFocusBox({ type: 'retry', id })} />
      </span>
    </p>
  );
}

interface ReplyProps {
  exchange: ExchangeItem;
  reply: ReplyView;
  canRedo: boolean;
}

function Reply({ exchange, reply, canRedo }: ReplyProps): VNode {
  const isStreaming = reply.state === 'streaming';
  const last = reply.parts.at(-1);
  const isWaiting = isStreaming && (!last || (last.kind === 'tool' && last.result !== undefined));

  return (
    <article class="message assistant" aria-label="Assistant" tabIndex={0} aria-busy={isStreaming}>
      <Parts parts={reply.parts} exchange={exchange.id} isStreaming={isStreaming} />
      {isWaiting && <div class="working" />}
      {!isStreaming && !!exchange.changes?.length && <Changes id={exchange.id} rows={exchange.changes} />}
      {exchange.superseded && <Superseded paths={exchange.superseded} />}
      {reply.remark && (
        <p class="remark">
          <Icon name="info" />
          {reply.remark}
        </p>
      )}
      {canRedo && reply.canContinue && (
        <div class="buttons">
          <Button label="Continue" onClick={() => postAndFocusBox({ type: 'continue' })} />
        </div>
      )}
      <ReplyFoot exchange={exchange} reply={reply} canRedo={canRedo} />
    </article>
  );
}

function ReplyFoot({ exchange, reply, canRedo }: ReplyProps): VNode {
  const { id, applied } = exchange;
  const actions = [
    useCopyAction('Copy', () => textOf(reply)),
    ...(reply.pinned === undefined ? [] : [pinAction(id, 'assistant', reply.pinned)]),
    ...(canRedo ? [tryAgainAction(reply.pinned)] : []),
  ];
  const more = [
    leaveOutAction(id, exchange.leftOut !== undefined),
    rememberAction(id, 'assistant'),
    ...(canRedo ? [TAKE_BACK] : []),
    deleteAction(id),
  ];

  return (
    <div class="message-foot">
      {reply.model && (
        <span class="badge writer" title={`Written by ${reply.model}`}>
          <span class="clipped">{reply.model}</span>
        </span>
      )}
      {reply.pinned && !exchange.leftOut && <Badge icon="pin" label="Pinned" />}
      {applied && (
        <span class="badge">
          <Icon name="applied" />
          <span class="clipped">Applied to {applied}</span>
          <IconButton
            icon="close"
            label="Remove the applied mark"
            onClick={() => postAndFocusBox({ type: 'unmark-applied', id })}
          />
        </span>
      )}
      <Toolbar label="Actions" actions={actions}>
        <MoreActions actions={more} />
      </Toolbar>
    </div>
  );
}

function textOf({ parts }: ReplyView): string {
  return parts.flatMap((part) => (part.kind === 'text' ? [part.text] : [])).join('\n\n');
}

function Badge({ icon, label }: { icon: IconName; label: string }): VNode {
  return (
    <span class="badge">
      <Icon name={icon} />
      {label}
    </span>
  );
}
