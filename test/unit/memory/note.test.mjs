import assert from 'node:assert/strict';
import { noteText } from '../../../src/core/prompt/trim-note.ts';
import { notePieces } from '../../../src/core/prompt/preamble.ts';
import { Conversation } from '../../../src/core/conversation/conversation.ts';
import { eraseMessages } from '../../../src/core/conversation/erase.ts';
import { History } from '../../support/history.mjs';
import { addFiller, cutOf, noteAfterCut } from './trimming.mjs';

const RULE = 'Never add a dependency.';

describe("a trim's note", () => {
  let history;
  beforeEach(() => {
    history = new History();
  });

  it('is empty when nothing is cut', () => {
    history.exchange(RULE);
    assert.equal(noteAfterCut(history, 5000), '');
  });

  for (const [rule, later] of [
    ['Dates must be day-first.', 'Dates are month-first now, sorry.'],
    ['The cache must never exceed 200 MB.', 'We got more memory, so the cache can take 1 GB.'],
    ['Always answer in German.', 'I would like each answer in French from here on.'],
  ]) {
    it(`quotes "${rule}" with what the user later said on its subject`, () => {
      history.exchange('Build an importer.');
      history.exchange(rule);
      addFiller(history, 20);
      history.exchange(later);
      addFiller(history, 40, 2);
      assert.match(noteAfterCut(history, 2500), new RegExp(`${rule}[^]*${later}`));
    });
  }

  it('names the turns that are left out, and quotes in order with turn and speaker', () => {
    const first = history.exchange('One. Two. Three.', 'Four.');
    const through = history.exchange('Five.');
    const quotes = [
      { message: through, part: 0, start: 0, end: 5 },
      { message: first, part: 1, start: 0, end: 5 },
      { message: first, part: 0, start: 10, end: 16 },
      { message: first, part: 0, start: 0, end: 4 },
    ];
    const [heading, ...lines] = noteText(history.conversation, { through, quotes }).split('\n');
    assert.match(heading, /^Turns 1-2 are left out.*recall.*already answered/);
    assert.deepEqual(lines, ['[1 user] One. … Three.', '[1 you] Four.', '[2 user] Five.']);
  });

  it('is made again when something before its cut changes, and only then', () => {
    const message = history.exchange(RULE, 'Fine.');
    const cut = { through: message, quotes: [{ message, part: 0, start: 0, end: RULE.length }] };
    const note = () => notePieces(history.conversation, cut)[0];
    const first = note();
    history.add({ type: 'milestone', kind: 'marked', label: 'Begun' });
    assert.match(note().blocks[0].text, /Begun/);
    assert.doesNotMatch(first.blocks[0].text, /Begun/);

    const second = note();
    history.exchange('Later.');
    assert.equal(note(), second);
    history.add({ type: 'pin', message, speaker: 'assistant', on: true });
    assert.match(note().blocks[0].text, /dependency[^]*\[pinned\].*Fine/);
    history.add({ type: 'leave-out', message, on: true });
    assert.doesNotMatch(note().blocks[0].text, /dependency|Fine/);
  });

  it('holds a pin verbatim with its attachment, once, under either policy', () => {
    const text = `${RULE}\n\n    indented   text`;
    const message = history.exchange(text, 'Fine.', {
      attachments: [{ kind: 'text', name: 'a.ts', text: 'let a;' }],
    });
    history.add({ type: 'pin', message, speaker: 'user', on: true });
    addFiller(history, 20);
    for (const policy of ['importance', 'recent']) {
      const note = noteAfterCut(history, 4000, { policy });
      assert.ok(note.includes(text) && note.includes('attached a.ts] let a;'));
      assert.equal(note.split(RULE).length, 2);
    }
  });

  it('stays the same as the conversation grows, and after a reload', () => {
    history.exchange(RULE);
    addFiller(history, 20);
    const trim = cutOf(history, 4000);
    const note = noteText(history.conversation, trim);
    const message = history.exchange('Always use tabs.');
    history.add({ type: 'pin', message, speaker: 'user', on: true });
    history.add({ type: 'applied', message, where: 'a.ts' });
    history.add({ type: 'milestone', kind: 'commit', label: 'Later' });
    assert.equal(noteText(history.conversation, trim), note);
    assert.equal(noteText(new Conversation(history.entries), trim), note);
  });

  it('drops what is later left out or deleted', () => {
    const message = history.exchange(RULE);
    addFiller(history, 20);
    const trim = cutOf(history, 4000);
    assert.ok(noteText(history.conversation, trim).includes(RULE));
    const erased = new Conversation(eraseMessages(history.conversation, [message], { id: 'x', at: 1 }));
    assert.ok(!noteText(erased, trim).includes(RULE));
    history.add({ type: 'leave-out', message, on: true });
    assert.ok(!noteText(history.conversation, trim).includes(RULE));
  });

  it('does not call a message answered whose reply never finished', () => {
    history.ask(RULE);
    addFiller(history, 20);
    assert.ok(noteAfterCut(history, 4000).includes(`[1 user, unanswered] ${RULE}`));
  });

  it('shows that work was finished, after the request for it', () => {
    history.exchange('Fix the login redirect for expired sessions.');
    history.add({ type: 'milestone', kind: 'marked', label: 'Login fixed' });
    addFiller(history, 20);
    assert.match(noteAfterCut(history, 4000), /Fix the login[^]*\n\[work done\] .*Login fixed/);
  });

  it('lists only the newest milestones', () => {
    for (let count = 1; count <= 50; count++) {
      history.exchange('Go on.');
      history.add({ type: 'milestone', kind: 'commit', label: `Step ${count} ${'x'.repeat(500)}` });
    }
    const note = noteText(history.conversation, { through: history.exchange('Go on.'), quotes: [] });
    assert.ok(note.includes('Step 50') && note.length < 700);
  });

  it('makes one line of an applied exchange, unless it is pinned', () => {
    const message = history.exchange(`Write a slug function.\n${RULE}`, 'We decided on makeSlug, in ASCII.');
    history.add({ type: 'applied', message, where: 'src/slug.ts' });
    addFiller(history, 20);
    const lines = (policy) => noteAfterCut(history, 4000, { policy }).match(/^\[1 .*/gm);
    const label = '[1 user; done, reply applied to src/slug.ts]';
    assert.deepEqual(lines('importance'), [`${label} Write a slug function. ${RULE}`]);
    assert.deepEqual(lines('recent'), [`${label} Write a slug function.`]);
    history.add({ type: 'pin', message, speaker: 'assistant', on: true });
    assert.ok(noteAfterCut(history, 4000).includes('We decided on makeSlug, in ASCII.'));
  });

  it('keeps an identifier whose sentence is too long for the room', () => {
    history.exchange('Go on.', `It could be that ${'some of it might perhaps '.repeat(10)}reach drainOutbox`);
    history.exchange('Go on.', 'word '.repeat(100));
    history.exchange('Go on.');
    assert.match(noteAfterCut(history, 400), /\[1 you\] drainOutbox$/m);
  });
});
