import assert from 'node:assert/strict';
import fc from 'fast-check';
import { noteText } from '../../../src/core/prompt/trim-note.ts';
import { weighExchange } from '../../../src/core/prompt/turns.ts';
import { isInContext, partsOf } from '../../../src/core/conversation/exchange.ts';
import { utf8Length } from '../../../src/core/text.ts';
import { History } from '../../support/history.mjs';
import { addFiller, cutOf, PLAIN_BYTES } from './trimming.mjs';

function weigh(conversation, exchanges) {
  const weights = exchanges.map((exchange) => weighExchange(conversation, exchange, PLAIN_BYTES));
  const sum = (field) => weights.reduce((total, weight) => total + weight[field], 0);
  return { bytes: sum('bytes'), messages: sum('messages') };
}

function longHistory(exchanges = 40) {
  const history = new History();
  addFiller(history, exchanges);
  return history;
}

const PIECES = [
  'We must keep ',
  'src/a.ts',
  ' port 8080',
  '. ',
  '\n',
  '```\n',
  '🚀',
  '日本語。',
  'é',
  ' ',
  '- ',
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...PIECES, '🚀'.repeat(170)), fc.lorem({ maxCount: 6 })), { maxLength: 14 })
  .map((pieces) => pieces.join(''));
const seldom = fc.nat(7).map((number) => number === 7);
const exchangePlan = fc.record({
  question: text,
  answer: text,
  attached: fc.option(text, { freq: 2 }),
  ...Object.fromEntries(
    ['unanswered', 'alone', 'leftOut', 'applied', 'milestone', 'user', 'assistant'].map((name) => [
      name,
      seldom,
    ]),
  ),
});

function play(plans) {
  const history = new History();
  for (const plan of plans) {
    const attachments = plan.attached ? [{ kind: 'text', name: 'é.txt', text: plan.attached }] : [];
    const hidden = plan.alone || plan.leftOut;
    const message = history.ask(plan.question + (hidden ? ' Never HIDDEN_1.' : '.'), {
      attachments,
      alone: plan.alone,
    });
    if (!plan.unanswered) history.answer(message, plan.answer);
    if (plan.leftOut) history.add({ type: 'leave-out', message, on: true });
    if (plan.applied) history.add({ type: 'applied', message, where: 'src/🚀.ts' });
    if (plan.milestone) history.add({ type: 'milestone', kind: 'commit', label: plan.answer });
    for (const speaker of ['user', 'assistant']) {
      if (plan[speaker]) history.add({ type: 'pin', message, speaker, on: true });
    }
  }
  return history;
}

describe('choosing a cut', () => {
  it('keeps every limit and every pin, whatever the history', () => {
    const limits = fc.record({
      roomBytes: fc.integer({ min: -200, max: 9000 }),
      slack: fc.nat(3000),
      roomMessages: fc.constantFrom(Infinity, Infinity, 0, 3, 10),
      atLeast: fc.constantFrom(0, 0, 1, 4),
      policy: fc.constantFrom('importance', 'importance', 'recent'),
      unweighed: fc.nat(1),
    });
    const property = fc.property(
      fc.array(exchangePlan, { minLength: 1, maxLength: 25, size: 'max' }),
      limits,
      (plans, given) => {
        const history = play(plans);
        const { conversation } = history;
        const { roomBytes, roomMessages, atLeast } = given;
        const hardRoomBytes = Math.max(0, roomBytes) + given.slack;
        const exchanges = conversation.exchanges.slice(0, plans.length - given.unweighed);
        const result = cutOf(history, roomBytes, { ...given, hardRoomBytes, end: exchanges.length });
        if (result.kind === 'pins-too-large') {
          const leastNote = noteText(conversation, { through: exchanges.at(-1).id, quotes: [] });
          return assert.ok(utf8Length(leastNote) > hardRoomBytes);
        }
        const cut = conversation.cutOf(result);
        const note = noteText(conversation, result);
        const kept = weigh(conversation, exchanges.slice(cut));
        const size = utf8Length(note) + kept.bytes;
        const newest = exchanges.findLastIndex(isInContext);
        assert.ok(size <= hardRoomBytes && kept.messages <= roomMessages && cut <= exchanges.length);
        if (size > Math.max(0, roomBytes)) {
          assert.ok(
            result.quotes.every(({ part }) => part === 0),
            'only the user has reserved room',
          );
          assert.ok(cut >= newest || cut === 0, 'the hard room serves no older exchange');
        }
        assert.ok(cut >= Math.min(atLeast, newest));
        assert.equal(result.newestCut, newest >= 0 && cut > newest);
        const all = weigh(conversation, exchanges);
        if (atLeast === 0 && all.bytes <= roomBytes && all.messages <= roomMessages)
          assert.equal(result.through, null);
        assert.ok(note.isWellFormed() && !note.includes('HIDDEN_1'));
        for (const { message, part, start, end } of result.quotes) {
          assert.ok(partsOf(conversation.exchange(message))[part].text.slice(start, end).isWellFormed());
        }
        for (const { pinned, message } of exchanges.slice(0, cut).filter(isInContext)) {
          if (pinned.user) assert.ok(note.includes(message.text));
        }
      },
    );
    fc.assert(property, { seed: 7, numRuns: 600 });
  });

  it('gives the note half of the room at most, and wastes little', () => {
    const history = longHistory(120);
    const cut = cutOf(history, 20_000);
    const { conversation } = history;
    const kept = weigh(conversation, conversation.exchanges.slice(conversation.cutOf(cut))).bytes;
    const note = utf8Length(noteText(conversation, cut));
    assert.ok(note > 2000 && note <= 10_200, `note: ${note}`);
    assert.ok(note + kept > 18_500, `in all: ${note + kept}`);
  });

  it('quotes nothing under the recent policy, and keeps more whole exchanges', () => {
    const history = longHistory();
    const recent = cutOf(history, 8000, { policy: 'recent' });
    assert.deepEqual(recent.quotes, []);
    assert.ok(history.conversation.cutOf(recent) < history.conversation.cutOf(cutOf(history, 8000)));
  });

  it('keeps the newest exchange whole in the hard room, and says when even that is too small', () => {
    const history = longHistory(5);
    const before = history.conversation.exchanges.at(-1).id;
    const newest = history.exchange('word '.repeat(600));
    const roomy = cutOf(history, 1000, { hardRoomBytes: 4000 });
    assert.deepEqual([roomy.through, roomy.newestCut], [before, false]);
    const tight = cutOf(history, 1000, { hardRoomBytes: 2000 });
    assert.deepEqual([tight.through, tight.newestCut], [newest, true]);
  });

  it('says when the pins alone do not fit', () => {
    const history = new History();
    history.add({ type: 'pin', message: history.exchange('word '.repeat(600)), speaker: 'user', on: true });
    addFiller(history, 3);
    assert.deepEqual(cutOf(history, 1000, { hardRoomBytes: 2000 }), { kind: 'pins-too-large' });
  });

  it('finds a rule at the end of a megabyte, whatever the megabyte is made of', () => {
    for (const unit of ['a', ' ', '.', 'a.', '\n', '🚀', 'Actually no. ', '- ', '`', '1 ']) {
      const history = new History();
      history.exchange(
        `${unit.repeat(1_000_000 / unit.length)}\n\nNever log a password.`.replace(/^`/, 'x`'),
      );
      addFiller(history, 2);
      assert.match(noteText(history.conversation, cutOf(history, 6000)), /Never log a password/, unit);
    }
  }).timeout(60_000);
});
