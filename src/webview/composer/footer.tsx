/** The line under the box: the model, and the size of the next request. */
import { Fragment, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Cost } from '../../core/model/tokens/cost';
import { textSize, tokensIn } from '../../core/model/tokens/size';
import { formatCount } from '../../core/text';
import type { Status } from '../../protocol/view';
import { Button, IconButton } from '../controls/buttons';
import { post } from '../host';
import { draft } from '../state/draft';
import { status } from '../state/screen';

const NEARLY_FULL = 0.9;

export function Footer(): VNode {
  const [isDetailed, setDetailed] = useState(false);
  const { connection, meter } = status.value;
  if (meter.budget === 0) return <div class="footer footer-line" />;

  const rates = { plain: meter.tokensPerByte, dense: meter.tokensPerDenseByte ?? meter.tokensPerByte };
  const typed = Math.ceil(tokensIn(textSize(draft.value), rates));
  const tokens = Math.round(meter.tokens) + typed;
  const tilde = meter.estimated || typed > 0 ? '~' : '';
  const size = `${tilde}${formatCount(tokens)} of ${formatCount(meter.budget)} tokens`;
  const share = Math.min(1, tokens / Math.max(1, meter.budget));

  return (
    <div class="footer">
      <div class="footer-line">
        <button
          type="button"
          class="model clipped"
          title={
            connection.connected
              ? `${connection.model} on ${connection.server}. Select another model`
              : 'Choose a server'
          }
          onClick={() => post({ type: 'action', action: connection.connected ? 'selectModel' : 'connect' })}
        >
          {connection.connected ? connection.model : 'No server'}
        </button>
        <div
          class={share >= NEARLY_FULL ? 'meter full' : 'meter'}
          role="meter"
          aria-label="Context"
          aria-valuemin={0}
          aria-valuemax={Math.max(meter.budget, tokens)}
          aria-valuenow={tokens}
          aria-valuetext={size}
          title={`Next request: ${size}`}
        >
          <svg viewBox="0 0 14 14" aria-hidden="true">
            <circle class="track" cx="7" cy="7" r="5.5" />
            <circle cx="7" cy="7" r="5.5" pathLength={1} stroke-dasharray={`${share.toFixed(3)} 1`} />
          </svg>
          {tilde}
          {abbreviate(tokens)}
          <span class="budget">/ {abbreviate(meter.budget)}</span>
        </div>
        <IconButton
          icon="info"
          label="Usage details"
          expanded={isDetailed}
          onClick={() => setDetailed(!isDetailed)}
        />
      </div>
      {isDetailed && <UsageDetails size={size} meter={meter} />}
    </div>
  );
}

function UsageDetails({ size, meter }: { size: string; meter: Status['meter'] }): VNode {
  const { cacheShare, costs } = meter;
  const { busy, monthCost } = status.value;
  useEffect(() => {
    if (!busy) post({ type: 'action', action: 'countMonth' });
  }, [busy, JSON.stringify(costs)]);
  const rows = [
    ['This reply', describeCost(costs?.reply)],
    ['This conversation', describeCost(costs?.conversation)],
    ['This month', describeCost(monthCost ?? undefined)],
  ].filter(([, text]) => text);
  return (
    <div class="usage">
      <dl>
        <dt>Next request</dt>
        <dd>{size}</dd>
        {cacheShare !== undefined && (
          <>
            <dt>From the cache</dt>
            <dd>{Math.round(cacheShare * 100)}%</dd>
          </>
        )}
        {rows.map(([label, text]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{text}</dd>
          </Fragment>
        ))}
      </dl>
      {rows.length > 0 && (
        <p class="quiet">
          {rows.some(([, text]) => text?.includes('$')) && 'Estimated cost, at list prices. '}
          Not counted: commit messages, and what you have deleted.
        </p>
      )}
      <Button look="link" label="Show Context" onClick={() => post({ type: 'action', action: 'context' })} />
    </div>
  );
}

function describeCost({ dollars, tokens }: Cost = { tokens: 0 }): string {
  const parts = tokens > 0 ? [`${formatCount(tokens)} tokens`] : [];
  if (dollars !== undefined)
    parts.unshift(dollars > 0 && dollars < 0.01 ? 'under $0.01' : `~$${dollars.toFixed(2)}`);
  return parts.join(' + ');
}

/** "950", "12.3k", "150k", "1M". */
function abbreviate(count: number): string {
  if (count < 1000) return String(count);
  const [unit, suffix] = count < 999_500 ? [1e3, 'k'] : [1e6, 'M'];
  return `${Number((count / unit).toPrecision(3))}${suffix}`;
}
