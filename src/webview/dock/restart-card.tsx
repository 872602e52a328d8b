/** The suggestion to start afresh, with a recap after a break. */
import type { VNode } from 'preact';
import type { Intent } from '../../protocol/intents';
import type { Status } from '../../protocol/view';
import { Button } from '../controls/buttons';
import { postAndFocusBox } from '../state/focus';

type Card = NonNullable<Status['card']>;

export function RestartCard({ card }: { card: Card }): VNode {
  const answer = (answer: Extract<Intent, { type: 'card' }>['answer']) => () =>
    postAndFocusBox({ type: 'card', answer });

  return (
    <section class="card" aria-label="Restart suggestion">
      <div>
        <p class="card-title">{card.reason}</p>
        {card.why && <p>{card.why}</p>}
        {card.recap && <Recap recap={card.recap} />}
        {card.saving && <p class="quiet">{card.saving}</p>}
      </div>
      <div class="buttons">
        {card.canMove && <Button look="primary" label="Move to new conversation" onClick={answer('move')} />}
        <Button
          look={card.canMove ? 'secondary' : 'primary'}
          label="Restart with handoff"
          onClick={answer('handoff')}
        />
        {!card.canMove && <Button label="Start empty" onClick={answer('empty')} />}
        <Button label="Not now" onClick={answer('not-now')} />
        {card.turnOffLabel && <Button look="link" label={card.turnOffLabel} onClick={answer('turn-off')} />}
      </div>
    </section>
  );
}

function Recap({ recap: { first, events, latest, cost } }: { recap: NonNullable<Card['recap']> }): VNode {
  const sections = Object.entries({ Start: first, Recorded: events, 'You said': latest }).filter(
    ([, lines]) => lines.length > 0,
  );
  return (
    <>
      <dl class="recap">
        {sections.flatMap(([name, lines]) => [<dt>{name}</dt>, ...lines.map((line) => <dd>{line}</dd>)])}
      </dl>
      <p class="quiet">{cost}</p>
    </>
  );
}
