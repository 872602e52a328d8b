/** Show Context: the next request, part by part, laid over the transcript. */
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { formatCount, plural } from '../core/text';
import type { Preview } from '../protocol/view';
import { Button, IconButton } from './controls/buttons';
import { Fold } from './controls/fold';
import { PlainText } from './controls/plain-text';
import { TakeBackReach } from './controls/take-back-reach';
import { post } from './host';
import { requestFocus } from './state/focus';
import { closePreview } from './state/reading';

export function ContextPreview({ preview }: { preview: Preview }): VNode {
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (document.hasFocus()) body.current?.focus();
  }, []);

  const close = (): void => {
    closePreview();
    requestFocus('message');
  };

  return (
    <section class="preview" aria-labelledby="preview-title">
      <header>
        <h2 id="preview-title">Next request</h2>
        <Button look="link" label="Raw JSON" onClick={() => post({ type: 'open-raw-request' })} />
        <IconButton icon="close" label="Close preview" onClick={close} />
      </header>
      <div class="preview-body" ref={body} tabIndex={0}>
        <p class="quiet">
          ~{formatCount(preview.tokens)} of {plural(preview.budget, 'token')} · {preview.model}
        </p>
        {preview.remarks.map((remark) => (
          <p>{remark}</p>
        ))}
        {preview.reach?.map(({ to, label }) => (
          <p>
            {label} can be looked up. <TakeBackReach to={to} />
          </p>
        ))}
        <h3>Sent</h3>
        {preview.sent.map(({ label, tokens, text }) => (
          <Fold title={label} aside={`~${formatCount(tokens)}`}>
            <PlainText class="monospace" text={text} />
          </Fold>
        ))}
        {preview.notSent.length > 0 && (
          <>
            <h3>Not sent</h3>
            <ul class="not-sent">
              {preview.notSent.map(({ label, reason }) => (
                <li>
                  <div>{label}</div>
                  <div class="quiet">{reason}</div>
                </li>
              ))}
            </ul>
          </>
        )}
      </div>
    </section>
  );
}
