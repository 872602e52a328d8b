import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Conversation } from '../../../src/core/conversation/conversation.ts';
import {
  nextSuggestion,
  openCard,
  settingsToTurnOff,
  turnOffLabel,
} from '../../../src/core/advice/advice.ts';
import { DEFAULT_SETTINGS } from '../../../src/core/settings.ts';
import { History } from '../../support/history.mjs';

const HOUR = 3_600_000;
const ERROR = 'TypeError: rows is not iterable';
const tagged = (...tags) => ['Good.', ...tags.map((tag) => `<cairn>${tag}</cairn>`)].join('\n');
const NO_SIZE = { 'restart.exchanges': 0, 'restart.characters': 0 };

/** A conversation that asks for advice after each step, as the chat does, and checks that a reload agrees. */
class Chat extends History {
  /** Each card as "signal@finished exchanges". */
  cards = [];

  constructor(settings = {}) {
    super();
    this.settings = { ...DEFAULT_SETTINGS, ...settings };
  }

  advise(shownAt) {
    const suggestion = nextSuggestion(this.conversation, this.settings, shownAt);
    assert.deepEqual(nextSuggestion(new Conversation(this.entries), this.settings, shownAt), suggestion);
    if (suggestion) {
      this.add({ type: 'suggestion', ...suggestion });
      this.cards.push(`${suggestion.signal}@${this.conversation.progress.exchanges}`);
    }
    return this;
  }

  say(text, reply) {
    this.exchange(text, reply);
    return this.advise();
  }

  talk(count, reply) {
    for (let turn = 0; turn < count; turn++) this.say('Go on.', reply);
    return this;
  }

  reach(kind, label = 'Add CSV import') {
    this.add({ type: 'milestone', kind, label });
    return this.advise();
  }

  respond(answer = 'not-now') {
    this.add({ type: 'answer', suggestion: this.card.id, answer });
    return this.advise();
  }

  trim() {
    const sizes = { budget: 2000, maxMessages: 0, tokensBefore: 2100, tokensAfter: 1500 };
    this.add({
      type: 'trim',
      through: this.conversation.exchanges[0].id,
      quotes: [],
      cause: 'budget',
      ...sizes,
    });
    return this.advise();
  }

  comeBackAfter(hours) {
    return this.advise(this.conversation.activeAt + hours * HOUR);
  }

  get card() {
    return openCard(this.conversation);
  }
}

describe('restart advice', () => {
  describe('on size', () => {
    it('comes at either limit', () => {
      assert.deepEqual(new Chat().talk(10).cards, ['size@10']);
      assert.deepEqual(new Chat().say('a'.repeat(49_000), 'b'.repeat(999)).cards, []);
      assert.equal(
        new Chat().say('a'.repeat(49_000), 'b'.repeat(1000)).card.reason,
        'This conversation has 50,000 characters',
      );
    });

    it('comes again at twice the size', () => {
      assert.deepEqual(new Chat().talk(45).cards, ['size@10', 'size@20', 'size@40']);
      assert.deepEqual(new Chat().talk(9, 'x'.repeat(25_000)).cards, ['size@2', 'size@4', 'size@8']);
    });

    it('waits for twice the size after Not now on any card', () => {
      assert.deepEqual(new Chat().talk(8).reach('commit').respond().talk(8).cards, ['commit@8', 'size@16']);
    });

    it('skips the very next turn, however large', () => {
      const chat = new Chat().talk(1, 'x'.repeat(50_000)).respond().talk(2, 'x'.repeat(200_000));
      assert.deepEqual(chat.cards, ['size@1', 'size@3']);
    });

    it('comes at the first trim only, and not with both limits off', () => {
      assert.deepEqual(new Chat().talk(2).trim().talk(5).trim().cards, ['size@2']);
      assert.deepEqual(new Chat(NO_SIZE).talk(12).trim().cards, []);
    });

    it('ignores a handoff, its pins, and a trim that they force', () => {
      const chat = new Chat();
      chat.add({ type: 'handoff', text: 'h'.repeat(60_000), from: 'old' });
      chat.add({ type: 'carried', origin: 'm', speaker: 'user', text: 'p'.repeat(400_000), attachments: [] });
      assert.deepEqual(chat.advise().talk(3).trim().talk(1).cards, []);
    });
  });

  describe('on a milestone', () => {
    for (const [kind, reason] of [
      ['commit', 'Committed: x'],
      ['tests', 'Tests pass again: x'],
      ['branch', 'Switched branch: x'],
    ]) {
      it(`gives the reason for ${kind}`, () =>
        assert.equal(new Chat().talk(2).reach(kind, 'x').card.reason, reason));
    }

    it('never comes for one that came too soon', () => {
      assert.deepEqual(new Chat().talk(1).reach('commit').talk(5).cards, []);
    });

    it('waits for a reply and the queue, counting the exchanges finished at the time', () => {
      const cardsAfter = (finished) => {
        const chat = new Chat().talk(finished);
        const streaming = chat.ask('More.');
        chat.add({ type: 'milestone', kind: 'commit', label: 'x' });
        chat.answer(streaming, 'Done.');
        return chat.say('Queued.').cards;
      };
      assert.deepEqual([cardsAfter(1), cardsAfter(2)], [[], ['commit@4']]);
    });

    it('doubles the wait with each Not now, clicked or implied', () => {
      const [ignoring, declining] = [new Chat(NO_SIZE), new Chat(NO_SIZE)];
      for (let turn = 0; turn < 31; turn++) {
        ignoring.talk(1).reach('commit');
        if (declining.talk(1).reach('commit').card) declining.respond();
      }
      assert.deepEqual(ignoring.cards, ['commit@2', 'commit@6', 'commit@14', 'commit@30']);
      assert.deepEqual(declining.cards, ignoring.cards);
    });

    it('brings at most five cards in 40 exchanges with a commit after every third', () => {
      const chat = new Chat();
      for (let turn = 1; turn <= 40; turn++) {
        chat.talk(1);
        if (turn % 3 === 0) chat.reach('commit');
      }
      assert.deepEqual(chat.cards, ['commit@3', 'commit@9', 'size@18', 'size@36']);
    });

    it('brings none, then or later, while a card is open', () => {
      assert.deepEqual(new Chat(NO_SIZE).talk(2).reach('commit').reach('branch').respond().talk(6).cards, [
        'commit@2',
      ]);
    });

    it('always comes, once, for a marked one', () => {
      const chat = new Chat().talk(1).reach('marked', '').reach('marked').respond().reach('marked').advise();
      assert.deepEqual(chat.cards, ['marked@1', 'marked@1', 'marked@1']);
    });

    it('does not come for one that is marked in an empty conversation', () => {
      assert.deepEqual(new Chat().reach('marked').talk(1).cards, []);
    });
  });

  describe('on what the user says', () => {
    const CONFIRMATION = 'That fixed it. Now the header is misaligned.';

    it('lets the reply to a confirmation come first, and quotes nothing', () => {
      const chat = new Chat().talk(1);
      const message = chat.ask(CONFIRMATION);
      assert.deepEqual(chat.advise().cards, []);
      chat.answer(message, 'Pad it.');
      assert.deepEqual(chat.advise().respond().talk(5).cards, ['confirmed@2']);
      assert.doesNotMatch(chat.entries.find(({ type }) => type === 'suggestion').reason, /fixed it|header/);
    });

    it('never comes for a confirmation that came too soon', () => {
      assert.deepEqual(new Chat().say(CONFIRMATION).talk(3).cards, []);
    });

    it('waits for a short queue, and lets the moment pass after a long one', () => {
      const cardsAfter = (queued) => {
        const chat = new Chat().talk(1);
        for (const text of [CONFIRMATION, ...Array(queued).fill('Go on.')]) chat.exchange(text);
        return chat.advise().cards;
      };
      assert.deepEqual([cardsAfter(2), cardsAfter(3)], [['confirmed@4'], []]);
    });

    it('comes at the third report of a failure, and not at the fourth', () => {
      assert.deepEqual(new Chat().say(ERROR).say(ERROR).say(ERROR).say(ERROR).cards, ['stuck@3']);
    });
  });

  describe("on the model's tags", () => {
    it('comes for each, under the same back-off', () => {
      const chat = new Chat(NO_SIZE).say('Geht.', tagged('done: A')).say('Geht.', tagged('done: B'));
      chat.talk(2).say('Nein.', tagged('stuck: C')).say('Nein.', tagged('stuck: C'));
      assert.deepEqual(chat.talk(7).say('Neu.', tagged('topic: D')).cards, [
        'confirmed@2',
        'stuck@6',
        'topic@14',
      ]);
    });

    it('uses the rules only while the model has given no tag', () => {
      const chat = new Chat().say('Hello', tagged('title: Greeting'));
      assert.deepEqual(chat.say('It works!').say(ERROR).say(ERROR).say(ERROR).cards, []);
    });

    it('takes a new topic before a success, unless that signal is off', () => {
      const play = (settings) =>
        new Chat(settings).talk(1).say('Geht. Neu.', tagged('done: A', 'topic: B')).cards;
      assert.deepEqual(
        [play(), play(settingsToTurnOff('topic', DEFAULT_SETTINGS))],
        [['topic@2'], ['confirmed@2']],
      );
    });
  });

  describe('after a break', () => {
    it('comes only when the panel is shown after the limit, and once', () => {
      assert.deepEqual(new Chat().talk(1).comeBackAfter(23.9).cards, []);
      const chat = new Chat().talk(1).comeBackAfter(24);
      assert.equal(chat.card.reason, 'No message for 24 hours');
      assert.deepEqual(chat.respond().comeBackAfter(100).talk(1).comeBackAfter(100).cards, ['idle@1']);
    });

    it('does not come for an empty conversation', () => {
      const chat = new Chat();
      chat.add({ type: 'handoff', text: 'Goal: import CSV.', from: 'old' });
      assert.deepEqual(chat.comeBackAfter(100).cards, []);
    });
  });

  describe('turned off', () => {
    const SCENES = {
      size: (chat) => chat.talk(10),
      commit: (chat) => chat.talk(2).reach('commit'),
      tests: (chat) => chat.talk(2).reach('tests'),
      branch: (chat) => chat.talk(2).reach('branch'),
      confirmed: (chat) => chat.talk(1).say('It works!'),
      stuck: (chat) => chat.say(ERROR).say(ERROR).say(ERROR),
      topic: (chat) => chat.talk(1).say('Nun das Release.', tagged('topic: Release')),
      idle: (chat) => chat.talk(1).comeBackAfter(30),
    };

    for (const off of Object.keys(SCENES)) {
      it(`silences ${off} and nothing else`, () => {
        for (const [signal, play] of Object.entries(SCENES)) {
          const { card } = play(new Chat(settingsToTurnOff(off, DEFAULT_SETTINGS)));
          assert.equal(card?.signal, signal === off ? undefined : signal);
        }
        assert.match(turnOffLabel(off), /^Don't suggest /);
      });
    }

    it('is not offered for a marked milestone', () => assert.equal(turnOffLabel('marked'), undefined));
  });

  it('closes the card on any answer, with no card in its place', () => {
    for (const answer of ['not-now', 'restarted', 'turned-off']) {
      assert.equal(new Chat().talk(10).respond(answer).card, undefined);
    }
  });

  it('keeps unasked cards two exchanges apart, whatever happens', () => {
    const step = fc.constantFrom(
      (chat) => chat.talk(1),
      (chat) => chat.talk(1, 'x'.repeat(60_000)),
      (chat) => chat.say('It works!'),
      (chat) => chat.say(ERROR),
      (chat) => chat.say('Weiter.', tagged('topic: Release')),
      (chat) => chat.reach('commit'),
      (chat) => chat.trim(),
      (chat) => chat.comeBackAfter(48),
      (chat) => chat.card && chat.respond(),
      (chat) => chat.card && chat.respond('turned-off'),
    );
    const property = fc.property(fc.array(step, { minLength: 10, maxLength: 30 }), (steps) => {
      const chat = new Chat().talk(1);
      for (const play of steps) play(chat);
      const times = chat.cards.map((card) => Number(card.split('@')[1]));
      assert.ok(
        times.slice(1).every((time, index) => time - times[index] >= 2),
        chat.cards.join(),
      );
    });
    fc.assert(property, { seed: 4, numRuns: 60 });
  });
});
