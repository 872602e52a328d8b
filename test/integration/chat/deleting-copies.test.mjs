import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { deletedAmong } from '../../../src/chat/history/other-tools.ts';
import { importRecords } from '../../../src/chat/history/transfer.ts';
import { chatScene, storedText } from '../../support/chat-scene.mjs';
import { importFile } from '../../support/import-fuzz.mjs';

const FACT = 'Our staging server is called Nightjar';
const BRIEF = '## Facts\n- Staging server: Nightjar\n- The tests run with mocha';

describe('Delete and the copies of a message', () => {
  const scene = chatScene();
  const stored = async (window) => (
    await window.store.flush(),
    storedText(scene.root) + window.options.memento.json
  );
  const offered = (window) =>
    window.asked
      .findLast(([name]) => name === 'chooseErasures')[1]
      .map(({ kind, text, isLikely }) => [kind, text, isLikely]);
  const journalFolder = () =>
    path.dirname(
      path.join(
        scene.root,
        fs.readdirSync(scene.root, { recursive: true }).find((name) => name.endsWith('.jsonl')),
      ),
    );

  async function begin(...messages) {
    const window = await scene.open();
    for (const message of messages) await window.say(message);
    return { window, first: window.session.id, ids: window.exchanges.map(({ id }) => id) };
  }

  async function draftBrief(window, brief) {
    scene.api.script(brief);
    await window.do({ type: 'card', answer: 'handoff' });
  }

  async function handOff(window, brief, text = brief) {
    await draftBrief(window, brief);
    await window.do({ type: 'handoff-start', text });
    await window.say('Go on.');
    return window.session.id;
  }

  async function remove(window, conversation, id, answer = 'everywhere') {
    window.answers.delete = answer;
    await window.do({ type: 'open-conversation', id: conversation });
    await window.do({ type: 'delete', id });
  }

  it('finds the copy in a fork of a fork that is gone', async () => {
    const { window, first, ids } = await begin(FACT, 'two', 'three');
    await window.do({ type: 'fork', id: ids[2] });
    const middle = window.session.id;
    await window.do({ type: 'fork', id: ids[1] });
    await window.chat.erasure.clear([middle], { canUndo: false });
    await remove(window, first, ids[0]);
    assert.match(window.asked.at(-1)[1].detail, /A copy stays in the forked conversation/);
    assert.doesNotMatch(await stored(window), /Nightjar/);
  });

  it('finds a copy that nothing links to, as a kill in the middle of Fork leaves it', async () => {
    const { window, first, ids } = await begin(FACT, 'two');
    const entries = [...window.conversation.entries, { type: 'forked-from', id: 'f', at: 1, from: first }];
    await window.store.adopt({ id: 'orphan', entries }, { persist: true });
    await remove(window, first, ids[0]);
    assert.doesNotMatch(await stored(window), /Nightjar/);
  });

  it('asks again when another window forks while the dialog is open', async () => {
    const { window, first, ids } = await begin(FACT, 'two');
    const other = await scene.open();
    const questions = [];
    window.chat.editor.confirmErasure = async (question) => {
      if (questions.push(question) === 1) await other.do({ type: 'fork', id: ids[1] });
      return question.everywhereButton ? 'everywhere' : 'here';
    };
    await remove(window, first, ids[0]);
    assert.equal(questions.length, 2);
    assert.doesNotMatch(storedText(scene.root), /Nightjar/);
  });

  it('shows the lines of every later brief, with the likely ones ticked', async () => {
    const { window, first, ids } = await begin(FACT, 'The tests run with mocha');
    await handOff(window, BRIEF);
    await handOff(window, '- Deploy to Nightjar first\n- Coverage is low');
    await draftBrief(window, '- We deploy on Nightjar\n- Coverage is rising');
    const last = window.session.id;
    await remove(window, first, ids[0]);
    assert.deepEqual(offered(window).sort(), [
      ['brief', '- Coverage is low', false],
      ['brief', '- Deploy to Nightjar first', true],
      ['brief', '- Staging server: Nightjar', true],
      ['brief', '- The tests run with mocha', false],
      ['drafted-brief', '- Coverage is rising', false],
      ['drafted-brief', '- We deploy on Nightjar', true],
    ]);
    assert.doesNotMatch(await stored(window), /Nightjar/);
    await window.do({ type: 'open-conversation', id: last });
    assert.equal(window.screen.handoff, '- Coverage is rising');
  });

  it('shows the brief of a conversation that had it through @chat', async () => {
    const { window, first, ids } = await begin(FACT);
    await window.do({ type: 'action', action: 'new' });
    window.answers.conversation = FACT;
    await window.do({ type: 'attach-mention', value: 'chat' });
    await window.say('Use that.');
    await handOff(window, '- The box to deploy on: Nightjar');
    await remove(window, first, ids[0]);
    assert.doesNotMatch(await stored(window), /Nightjar/);
  });

  it('finds a pin and a line beyond a conversation that is gone', async () => {
    const { window, first, ids } = await begin(FACT);
    await window.do({ type: 'pin', id: ids[0], speaker: 'user', on: true });
    const middle = await handOff(window, BRIEF);
    await handOff(window, BRIEF);
    await window.chat.erasure.clear([middle], { canUndo: false });
    await remove(window, first, ids[0]);
    assert.doesNotMatch(await stored(window), /Nightjar/);
    assert.match(await stored(window), /mocha/);
  });

  it('erases no line unseen, and only those that the user leaves ticked', async () => {
    const { window, first, ids } = await begin('I get a 500 now', 'Page the results');
    await handOff(window, '- The error is a 500', '- The error is a 500\n- Never return more than 500 rows');
    window.answers.erasures = () => undefined;
    await remove(window, first, ids[0]);
    assert.deepEqual(offered(window), [
      ['brief', '- The error is a 500', true],
      ['brief', '- Never return more than 500 rows', false],
    ]);
    assert.match(await stored(window), /I get a 500 now/);
    window.answers.erasures = () => [];
    await remove(window, first, ids[0]);
    assert.doesNotMatch(await stored(window), /I get a 500 now/);
    assert.match(await stored(window), /The error is a 500.*500 rows/);
  });

  it('offers the title of an imported chat that loses its only exchange', async () => {
    const window = await scene.open();
    const { records } = importFile({
      title: 'Layoffs in May',
      messages: [{ role: 'user', content: 'Word this gently.' }],
    });
    await importRecords(window.chat, window.view, records, new AbortController().signal);
    await remove(window, records[0].id, records[0].entries[0].id);
    assert.deepEqual(offered(window), [['title', 'Layoffs in May', true]]);
    assert.doesNotMatch(await stored(window), /Layoffs/);
  });

  it("offers a conversation's notes with it, and leaves no unfinished file of them", async () => {
    const { window, first } = await begin('Hello');
    await window.chat.notes.save({ text: FACT, conversation: first }, 100_000);
    fs.writeFileSync(path.join(journalFolder(), 'notes.json.tmp'), FACT);
    window.answers.delete = 'with-notes';
    await window.chat.erasure.deleteUndoably([first]);
    assert.equal(window.asked.at(-1)[1].notesButton, 'Delete with Notes');
    assert.doesNotMatch(await stored(window), /Nightjar/);
  });

  it('removes a note that a kill left unfinished, though no note was ever saved', async () => {
    const { window } = await begin('Hello');
    fs.writeFileSync(path.join(journalFolder(), 'notes.json.tmp'), FACT);
    await window.chat.erasure.confirmAndClear();
    assert.doesNotMatch(await stored(window), /Nightjar/);
  });

  it("takes the message out of its fork's draft, and keeps what was typed after it", async () => {
    const { window, first, ids } = await begin('one', FACT);
    await window.do({ type: 'fork', id: ids[1] });
    const fork = window.session.id;
    await window.do({ type: 'draft', text: `${FACT}\nWhy is the menu slow?` });
    await remove(window, first, ids[1], 'here');
    assert.doesNotMatch(await stored(window), /Nightjar/);
    await window.do({ type: 'open-conversation', id: fork });
    assert.equal(window.session.composer.text, 'Why is the menu slow?');
  });

  it('reaches a cancelled message, and a reply that Try again replaced', async () => {
    const window = await scene.open();
    scene.api.script('It is a walrus.', 'It is a seal.');
    await window.say('What is this?');
    await window.do({ type: 'try-again' });
    await window.say('two');
    await window.session.recorder.record({ type: 'message', text: FACT, attachments: [] });
    await window.session.recorder.record({ type: 'cancel', message: window.conversation.entries.at(-1).id });
    window.answers.erasures = (choices) => choices;
    await remove(window, window.session.id, window.exchanges[1].id);
    assert.deepEqual(offered(window), [
      ['cancelled', FACT, true],
      ['replaced', 'It is a walrus.', false],
    ]);
    assert.doesNotMatch(await stored(window), /Nightjar|walrus/);
    assert.deepEqual((await scene.reload(window)).replies, ['It is a seal.']);
  });

  it('knows an imported chat that was deleted from one that never came', async () => {
    const window = await scene.open();
    const { records, conversations } = importFile(
      ['one', 'two', 'three'].map((content) => [{ role: 'user', content }]),
    );
    await importRecords(window.chat, window.view, records.slice(0, 2), new AbortController().signal);
    await window.chat.erasure.deleteUndoably([records[0].id]);
    assert.deepEqual([...(await deletedAmong(window.store, conversations))], [records[0].id]);
  });
});
