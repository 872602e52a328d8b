import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { blocksOf, chatScene, filler, storedText } from '../../support/chat-scene.mjs';

const NEW = { type: 'action', action: 'new' };
const DECISION = 'We decided to keep the sessions in Redis, because the pods restart hourly.';
const COMMIT = {
  kind: 'commit',
  key: `commit-${'c0ffee1'.padEnd(40, '0')}`,
  subject: 'Keep sessions in Redis',
};
const edit = (file, old_text, new_text) => ({
  name: 'propose_edit',
  input: { path: file, old_text, new_text },
});

describe('the next morning', () => {
  const scene = chatScene();
  const result = () => blocksOf(scene.sent, 'tool_result').at(-1).content;

  /** A day's work, and then a new conversation on the next. */
  async function afterADay(options) {
    fs.writeFileSync(
      path.join(scene.folder, 'store.js'),
      `const store = memory();\n${'// Padding\n'.repeat(30)}`,
    );
    const window = await scene.open(options);
    const tools = [
      { name: 'read_file', input: { path: 'store.js' } },
      edit('store.js', 'memory()', 'redis()'),
    ];
    scene.api.script({ tools }, 'Switched.\n<cairn>title: Session store</cairn>');
    await window.say(DECISION);
    const [{ id, changes }] = window.exchanges;
    await window.do({ type: 'edits', how: 'apply', id, edits: changes[0].edits });
    await window.chat.milestones.notice(COMMIT);
    await window.chat.milestones.notice({ kind: 'tests', tests: 'npm test', passed: false });
    const source = { conversation: window.session.id, message: id };
    window.clock.today = '2026-03-10';
    await window.do(NEW);
    return { window, source };
  }

  async function beginCall(
    window,
    name = 'recall',
    input = { query: 'sessions decided' },
    text = 'What did we do, and why?',
  ) {
    scene.api.script({ tools: [{ name, input }] }, 'Looked.');
    await window.type(text);
    await window.until(() => window.status.permission || !window.session.isWorking);
  }

  /** Gives what the model was sent back. `answer` is the user's, if they are to be asked. */
  async function call(window, answer, ...rest) {
    await beginCall(window, ...rest);
    assert.equal(window.status.permission !== null, answer !== undefined);
    await (answer ? window.do({ type: 'permission', answer }) : window.settled());
    return result();
  }

  describe('the model', () => {
    it('is told how many conversations there are, and nothing of them until the user allows it', async () => {
      const { window } = await afterADay();
      await beginCall(window);
      assert.match(JSON.stringify(scene.sent.system), /has 1 earlier conversation\./);
      assert.doesNotMatch(scene.sentText, /Redis|Session store/);
      assert.equal(window.status.permission.server, new URL(scene.api.url).host);
      const requests = scene.api.requests.length;
      await window.do({ type: 'permission', answer: 'once' });
      assert.equal(scene.api.requests.length, requests + 1);
      assert.match(result(), /because the pods restart hourly/);
      assert.match(await call(window, undefined), /pods restart/);
      await window.do(NEW);
      assert.doesNotMatch(await call(window, 'no'), /pods/);
    });

    it('is told that the history is closed, and its denial is never recalled', async () => {
      const { window } = await afterADay();
      scene.api.script(
        { tools: [{ name: 'recall', input: { query: 'sessions' } }] },
        'Sessions in Redis were never discussed.',
      );
      await window.type('Where do they go?');
      await window.until(() => window.status.permission);
      await window.do({ type: 'permission', answer: 'no' });
      assert.match(result(), /^\[Not searched: 1 earlier conversation, closed/);
      await window.do(NEW);
      assert.doesNotMatch(await call(window, 'once'), /never discussed/);
      assert.match(await call(window, undefined, 'recall', { query: 'zeppelin' }), /^Nothing found\.$/);
    });

    it('waits in the background, and takes Stop or a new message for no', async () => {
      const { window, source } = await afterADay();
      await beginCall(window);
      const asking = window.session.id;
      await window.do({ type: 'open-conversation', id: source.conversation });
      assert.deepEqual(window.chat.views.unseen, ['asking']);
      await window.act({ type: 'open-conversation', id: asking });
      await window.until(() => window.status.permission);
      await window.say('Never mind.');
      assert.match(result(), /closed to you/);
      await beginCall(window);
      await window.do({ type: 'stop' });
      assert.equal(window.status.permission, null);
      assert.doesNotMatch(scene.sentText, /pods/);
    });

    it('need not ask again after Always allow, in any window, until one click takes that back', async () => {
      const { window } = await afterADay();
      await call(window, 'always');
      assert.equal(window.settings['memory.scope'], undefined);
      const other = await scene.open();
      await other.do(NEW);
      assert.match(await call(other, undefined), /pods restart/);
      await window.do({ type: 'take-back-reach', to: '' });
      assert.doesNotMatch((await call(other, 'no'), scene.sentText), /pods/);
    });

    it('cannot ask where the scope is the conversation, and a handoff says so', async () => {
      const { window } = await afterADay({ settings: { 'memory.scope': 'conversation' } });
      assert.match(await call(window, undefined), /closed to you/);
      await window.do({ type: 'card', answer: 'handoff' });
      assert.equal(window.status.handoff.lookup, null);
    });
  });

  describe('a result', () => {
    it('says that an edit was applied and which commit followed, and gives one line for each call', async () => {
      const { window, source } = await afterADay();
      const applied = /edit to store\.js was applied\. Next: Committed: Keep sessions in Redis \(c0ffee1\)/;
      assert.match(
        await call(window, 'once', 'recall', { query: 'sessions | proposed file stays' }),
        applied,
      );
      assert.doesNotMatch(result(), /stays as it is/);
      await call(window, undefined, 'read_turns', { conversation: source.conversation, from: 1 });
      for (const part of [applied, /\(Called read_file store\.js\)/, /Switched\./])
        assert.match(result(), part);
      assert.doesNotMatch(result(), /Padding/);
    });

    it('of the timeline tells the day, by reference', async () => {
      const { window, source } = await afterADay();
      await call(window, 'once', 'timeline', { from: '2026-03-09', to: '2026-03-09' });
      for (const part of [
        /^2026-03-09:\nConversation \w+ \("Session store"\)/,
        /Changed: store\.js/,
        /Committed: Keep sessions/,
        /Open: npm test still fails/,
      ])
        assert.match(result(), part);
      const backwards = { from: '2026-03-10', to: '2026-03-08' };
      assert.match(await call(window, undefined, 'timeline', backwards), /Session store/);
      assert.match(await call(window, undefined, 'timeline', { path: 'other.js' }), /^Nothing found/);
      assert.match(await call(window, undefined, 'timeline', { path: 'store.js' }), /Session store/);
      await window.chat.erasure.clear([source.conversation], { canUndo: false });
      await window.say('And now?');
      await window.store.flush();
      assert.doesNotMatch(scene.sentText + storedText(scene.root), /redis|pods/i);
    });

    it('keeps to a range of dates, and takes no date for line numbers', async () => {
      const { window } = await afterADay();
      await window.say('Look at lines 03 and 09 of 2026, sessions aside.');
      await window.do(NEW);
      assert.match(await call(window, 'once', 'recall', { query: '2026-03-09' }), /^Nothing found/);
      assert.doesNotMatch(
        await call(window, undefined, 'recall', { query: 'sessions', from: '2026-03-10' }),
        /pods/,
      );
      assert.doesNotMatch(
        await call(window, undefined, 'recall', { query: 'sessions', to: '2026-03-09' }),
        /aside/,
      );
    });

    it('has a decision with its reversal, in order, though the question shares no word with that', async () => {
      const { window } = await afterADay();
      for (let seed = 1; seed <= 3; seed++) await window.say(filler(300, seed));
      await window.say('Scratch that: drop Redis, a signed cookie will do instead.');
      await window.do(NEW);
      assert.match(
        await call(window, 'once', 'recall', { query: 'how are sessions kept' }),
        /pods restart[^]*signed cookie/,
      );
    });

    it('leads to its source, and Back returns', async () => {
      const { window, source } = await afterADay();
      await call(window, 'once');
      const asking = window.session.id;
      await window.do({
        type: 'open-source',
        from: source.conversation,
        id: source.message,
        at: window.exchanges[0].id,
      });
      assert.deepEqual(
        [window.screen.conversation, window.status.back],
        [source.conversation, 'What did we do, and why?'],
      );
      await window.do({ type: 'back' });
      assert.deepEqual([window.screen.conversation, window.status.back], [asking, null]);
    });
  });

  describe('Cairn', () => {
    const QUESTION = 'Why are the sessions in Redis?';

    it('offers a closed conversation that a message matches, and sends it only after the click', async () => {
      const { window } = await afterADay();
      await window.say(QUESTION);
      assert.equal((await window.until(() => window.status.related)).title, 'Session store');
      assert.doesNotMatch(scene.sentText, /pods/);
      await window.do({ type: 'related', answer: 'attach' });
      await window.say(QUESTION);
      assert.match(scene.sentText, /<recalled>.*pods restart/);
      assert.equal(window.status.related, null);
    });

    it('offers it while the user types, drops it for another subject, and never after it is waved away', async () => {
      const { window } = await afterADay();
      for (const [text, isOffered] of [
        [QUESTION, true],
        ['How do I centre a div?', false],
        [QUESTION, true],
      ]) {
        await window.do({ type: 'draft', text });
        await window.until(() => (window.status.related !== null) === isOffered);
      }
      await window.do({ type: 'related', answer: 'dismiss' });
      await window.session.related.lookFor(QUESTION);
      assert.equal(window.session.related.offer, undefined);
    });

    it('does not keep a message waiting for a slow history', async () => {
      const { window } = await afterADay({ settings: { 'memory.scope': 'workspace' } });
      window.isHistorySlow = true;
      await window.say(QUESTION);
      assert.doesNotMatch(scene.sentText, /pods/);
      window.isHistorySlow = false;
      await window.do({ type: 'try-again' });
      assert.match(scene.sentText, /<recalled>.*pods/);
    });

    it('picks up the last work with a brief, on its trail, and keeps what was typed', async () => {
      const { window, source } = await afterADay();
      await window.do({ type: 'history-recent' });
      const { recent, lastWork } = window.screen.told.findLast(({ type }) => type === 'recent');
      assert.deepEqual(
        [recent[0].title, lastWork],
        ['Session store', { commit: COMMIT.subject, words: DECISION }],
      );
      await window.do({ type: 'draft', text: 'Next, expiry' });
      const requests = scene.api.requests.length;
      await window.do({ type: 'pick-up', id: recent[0].id });
      assert.deepEqual(
        [window.conversation.reach.trail, window.screen.draft, scene.api.requests.length],
        [[source.conversation], 'Next, expiry', requests],
      );
      await window.say('Go on.');
      assert.match(scene.sentText, /<handoff.*pods restart hourly.*Committed: Keep sessions/);
    });
  });

  describe('a rule', () => {
    const notesOf = (window) => window.chat.notes.all.map(({ text }) => text);
    async function state(window, rule) {
      scene.api.script(`Fine.\n<cairn>note: ${rule}</cairn>`);
      await window.say(rule);
      return window.status.noteOffer;
    }

    it('is saved only on a click, and can replace the note that it reverses', async () => {
      const window = await scene.open();
      assert.deepEqual(
        [await state(window, 'Indent with tabs.'), notesOf(window)],
        [{ text: 'Indent with tabs.' }, []],
      );
      await window.do({ type: 'note-offer', answer: 'save' });
      assert.deepEqual([window.status.noteOffer, window.replies], [null, ['Fine.']]);
      assert.equal((await state(window, 'Indent with spaces.')).replaces, 'Indent with tabs.');
      await window.do({ type: 'note-offer', answer: 'replace' });
      assert.deepEqual(notesOf(window), ['Indent with spaces.']);
    });

    it('is offered ever less often while offers are passed over, and not after a No or a take-back', async () => {
      let window = await scene.open();
      const offered = [];
      for (let turn = 1; turn <= 7; turn++) if (await state(window, `Rule ${turn}.`)) offered.push(turn);
      assert.deepEqual(offered, [1, 3, 7]);
      await window.do({ type: 'note-offer', answer: 'dismiss' });
      window = await scene.reload(window);
      assert.equal(window.status.noteOffer, null);
      await window.do(NEW);
      await state(window, 'Rule 8.');
      await window.do({ type: 'take-back' });
      assert.equal(window.status.noteOffer, null);
    });

    it('is kept once, and confirmed, when it is remembered twice', async () => {
      const window = await scene.open();
      window.answers.notes = ['Use pnpm.', 'Use pnpm.'];
      for (const text of ['', '']) await window.do({ type: 'slash', command: 'remember', text });
      assert.deepEqual(notesOf(window), ['Use pnpm.']);
      assert.match(window.status.alert.text, /^Saved as a note/);
    });
  });

  for (const reply of ['Good.', 'Good.\n<cairn>done: the login</cairn>']) {
    it(`takes a card away with the message that brought it, ${reply.includes('<') ? 'by a tag' : 'by its words'}`, async () => {
      const window = await scene.open();
      for (const text of ['The login fails.', 'It still fails.']) await window.say(text);
      scene.api.script(reply);
      await window.say('That fixed it, thanks!');
      await window.until(() => window.status.card);
      await window.do({ type: 'take-back' });
      assert.equal(window.status.card, null);
    });
  }
});
