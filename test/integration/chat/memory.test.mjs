import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { importRecords, recordsToExport } from '../../../src/chat/history/transfer.ts';
import { jsonExport } from '../../../src/core/export/json-export.ts';
import { narrowerScope } from '../../../src/core/settings.ts';
import { blocksOf, chatScene, storedText } from '../../support/chat-scene.mjs';
import { importFile } from '../../support/import-fuzz.mjs';

const NEW = { type: 'action', action: 'new' };
const FACT = 'The nightly job is called heron-sweep.';
const withoutMarkers = (messages) =>
  JSON.parse(JSON.stringify(messages, (key, value) => (key === 'cache_control' ? undefined : value)));

const CLOSED = /^\[Not searched: \d earlier conversations?, closed[^\]]*\]$/;

describe('memory across conversations', () => {
  const scene = chatScene();
  const journalOf = (id) =>
    path.join(
      scene.root,
      fs.readdirSync(scene.root, { recursive: true }).find((name) => name.endsWith(`${id}.jsonl`)),
    );

  async function restart(window, { lookup } = {}) {
    await window.do({ type: 'card', answer: 'handoff' });
    await window.do({ type: 'handoff-start', text: 'Go on with the work.', lookup });
    await window.say('Something else.');
  }

  /** Has the model call a tool, and gives what it was sent back. */
  async function call(window, name, input) {
    scene.api.script({ tools: [{ name, input }] }, 'Looked.');
    await window.sayRefusingHistory('Please look it up.');
    return blocksOf(scene.sent, 'tool_result').at(-1).content;
  }
  const recall = (window, query = 'nightly job') => call(window, 'recall', { query });

  /** A fact, and two restarts. `source` is where it was said. */
  async function twoBack(options) {
    const window = await scene.open(options);
    await window.say(FACT);
    const source = { conversation: window.session.id, message: window.exchanges[0].id };
    await restart(window);
    const middle = window.session.id;
    await restart(window);
    return { window, source, middle };
  }

  it('keeps closed in a fork what the user has closed since', async () => {
    const window = await scene.open();
    await window.say(FACT);
    await window.do(NEW);
    await window.do({ type: 'attach-mention', value: 'history' });
    for (const text of ['one', 'two']) await window.say(text);
    await window.do({ type: 'take-back-reach', to: '' });
    await window.do({ type: 'fork', id: window.exchanges[1].id });
    assert.deepEqual([...window.conversation.reach.attached.keys()], []);
    await window.say('three');
    assert.doesNotMatch(scene.sentText, /all of this workspace/);
  });

  for (const [when, before] of [
    ['at once', []],
    ['after a tool round', [{ tools: [{ name: 'list_files', input: {} }] }]],
  ]) {
    it(`sends with Retry a note that was saved after the message failed ${when}, and keeps it in that place`, async () => {
      const window = await scene.open();
      scene.api.script(...before, { status: 400, message: 'No.' });
      await window.say('one');
      window.clock.offset += 1000;
      window.answers.notes = ['We use tabs.'];
      await window.do({ type: 'slash', command: 'remember', text: '' });
      await window.do({ type: 'retry', id: window.exchanges[0].id });
      assert.match(scene.sentText, /We use tabs/);
      const sent = withoutMarkers(scene.sent.messages);
      await window.say('two');
      assert.deepEqual(withoutMarkers(scene.sent.messages).slice(0, sent.length), sent);
    });
  }

  describe('the trail', () => {
    it('reaches two handoffs back, says where a passage is from, and leads to it', async () => {
      const { window, source } = await twoBack();
      assert.doesNotMatch(scene.sentText, /heron/);
      assert.match(scene.sentText, /Use recall to look up/);
      const result = await recall(window);
      assert.match(
        result,
        new RegExp(`^Conversation ${source.conversation} .*\n2026-03-09:\n\\[1 user\\] ${FACT}`),
      );
      const [shown] = window.exchanges.at(-1).reply.parts.find(({ kind }) => kind === 'tool').sources;
      assert.deepEqual(shown, {
        from: source.conversation,
        title: FACT,
        date: '2026-03-09',
        turn: 1,
        id: source.message,
      });
      await window.do({ type: 'open-source', from: shown.from, id: shown.id });
      assert.deepEqual(
        [window.session.id, window.screen.told.findLast(({ type }) => type === 'found').id],
        [source.conversation, source.message],
      );
    });

    it('gives passages that disagree oldest first, with their days', async () => {
      const { window } = await twoBack();
      window.clock.today = '2026-03-11';
      await window.say('The nightly job is now called crane-sweep.');
      await restart(window);
      assert.match(await recall(window), /2026-03-09[^]*heron[^]*2026-03-11[^]*crane/);
    });

    it('is closed by the checkbox, for those before it too', async () => {
      const { window, source } = await twoBack();
      await restart(window, { lookup: false });
      assert.doesNotMatch(scene.sentText, /Use recall/);
      assert.match(await recall(window), CLOSED);
      assert.match(
        await call(window, 'read_turns', { conversation: source.conversation, from: 1, to: 1 }),
        /No such conversation/,
      );
    });

    it('does not begin in a new conversation, or with the scope at conversation', async () => {
      const { window } = await twoBack();
      await window.change({ 'memory.scope': 'conversation' });
      assert.match(await recall(window), CLOSED);
      await window.change({ 'memory.scope': 'trail' });
      await window.do(NEW);
      assert.match(await recall(window), CLOSED);
    });

    it('follows a fork, but brings back nothing that the fork left out or deleted', async () => {
      const window = await scene.open();
      for (const text of [
        'The walrus key is left.',
        'The walrus port is deleted.',
        'Fork here.',
        'The walrus host is later.',
      ])
        await window.say(text);
      const conversation = window.session.id;
      await window.do({ type: 'fork', id: window.exchanges[2].id });
      await window.do({ type: 'leave-out', id: window.exchanges[0].id, on: true });
      await window.do({ type: 'delete', id: window.exchanges[1].id });
      assert.match(await recall(window, 'walrus'), /\[4 user\] The walrus host/);
      await restart(window);
      assert.doesNotMatch(await recall(window, 'walrus'), /\] The walrus (key|port)/);
      const turns = await call(window, 'read_turns', { conversation, from: 1, to: 4 });
      assert.deepEqual(turns.match(/walrus \w+/g).slice(-1), ['walrus host']);
      assert.doesNotMatch(turns, /\] The walrus (key|port)/);
    });

    it('gives whole turns, capped, and refuses numbers that make no sense', async () => {
      const window = await scene.open();
      await window.say(FACT);
      await window.say('word '.repeat(9000));
      const conversation = window.session.id;
      await restart(window);
      const result = await call(window, 'read_turns', { conversation, from: 1, to: 9 });
      assert.match(
        result,
        /\[1 user\] The nightly.*\n\[1 you\] Reply 1\.\n\[2 user\] word[^]*Cut off in turn 2/,
      );
      assert.ok(Buffer.byteLength(result) <= 32_000);
      assert.match(await call(window, 'read_turns', { from: 1, to: 1 }), /Something else/);
      assert.match(await call(window, 'read_turns', { from: 2, to: 1 }), /lower turn in "from"/);
    });
  });

  describe('what was recalled', () => {
    it('is resent byte for byte, after a reload and a rename of its source', async () => {
      const { window, source } = await twoBack();
      await recall(window);
      const before = withoutMarkers(scene.sent.messages);
      await window.store.append(source.conversation, [
        { type: 'title', id: 't', at: Date.now() + 5, text: 'Renamed' },
      ]);
      await (await scene.reload(window)).say('Next.');
      assert.deepEqual(withoutMarkers(scene.sent.messages).slice(0, before.length), before);
    });

    it('keeps its label when an earlier turn of its source is deleted, or its reply is tried again', async () => {
      const window = await scene.open();
      await window.say('First.');
      await window.say('Second.');
      scene.api.script({ status: 401 });
      await window.say(FACT);
      const [{ id }, second] = [window.session, window.exchanges[1].id];
      await restart(window);
      assert.match(await recall(window), /\[3 user, unanswered\] The nightly/);
      const before = blocksOf(scene.sent, 'tool_result')[0].content;
      const other = await scene.open();
      await other.do({ type: 'open-conversation', id });
      await other.do({ type: 'delete', id: second });
      await other.do({ type: 'action', action: 'retry' });
      const now = await recall(window);
      assert.equal(blocksOf(scene.sent, 'tool_result')[0].content, before.replace(/^\[2 .*\n/gm, ''));
      assert.match(now, /\[2 user\] The nightly/);
    });

    it('is resent byte for byte when the model has read up to the turn that it answers', async () => {
      const window = await scene.open();
      await window.say(FACT);
      assert.match(await call(window, 'read_turns', { from: 1, to: 99 }), /heron/);
      const before = withoutMarkers(scene.sent.messages);
      await window.say('Next.');
      assert.deepEqual(withoutMarkers(scene.sent.messages).slice(0, before.length), before);
    });

    it('is sent again without opening its source, while that is unchanged', async () => {
      const { window } = await twoBack();
      await recall(window);
      const opened = [];
      const { store } = window;
      const { read } = store.reader;
      store.reader.read = (id) => (opened.push(id), read(id));
      await window.say('Next.');
      assert.match(scene.sentText, /heron/);
      assert.deepEqual(opened, []);
    });

    const erasures = {
      deleted: (other, { message }) => other.do({ type: 'delete', id: message }),
      cleared: (other, { conversation }) => other.chat.erasure.clear([conversation], { canUndo: false }),
      'left out': (other, { message }) => other.do({ type: 'leave-out', id: message, on: true }),
    };
    for (const [name, erase] of Object.entries(erasures)) {
      it(`leaves every request when its source is ${name} in another window`, async () => {
        const { window, source } = await twoBack();
        assert.match(await recall(window), /heron/);
        const other = await scene.open();
        await other.do({ type: 'open-conversation', id: source.conversation });
        await erase(other, source);
        assert.equal(await recall(window), 'Nothing found.');
        assert.doesNotMatch(scene.sentText + JSON.stringify(window.screen.items), /heron/);
        await window.store.flush();
        if (name !== 'left out')
          assert.doesNotMatch(storedText(scene.root) + window.options.memento.json, /heron/);
      });
    }

    it('is not cut out of another reply after Try again at its source', async () => {
      const window = await scene.open();
      scene.api.script('The nightly job is called heron-sweep.');
      await window.say('Name the nightly job.');
      const { id } = window.session;
      await restart(window);
      assert.match(await recall(window), /heron/);
      const other = await scene.open();
      other.clock.offset = 60_000;
      await other.do({ type: 'open-conversation', id });
      scene.api.script('A quite different answer, of about that length.');
      await other.do({ type: 'try-again' });
      await other.session.queue.idle();
      await window.say('Next.');
      assert.match(scene.sentText, /\[1 user\] Name the nightly job/);
      assert.doesNotMatch(scene.sentText, /different/);
    });

    it('comes back with Undo Clear', async () => {
      const { window, source } = await twoBack();
      await recall(window);
      await window.chat.erasure.clear([source.conversation], { canUndo: true });
      await window.chat.erasure.undoClear();
      await window.say('Next.');
      assert.match(scene.sentText, /heron/);
    });

    it('is in no export of the conversation, which goes on elsewhere', async () => {
      const { window } = await twoBack();
      await recall(window);
      const file = [...jsonExport((await recordsToExport(window.store, window.session.id)).records)].join('');
      assert.doesNotMatch(file, /heron/);
      const other = await scene.open({
        folder: scene.makeFolder('other'),
        settings: { 'memory.scope': 'workspace' },
      });
      await importRecords(other.chat, other.view, importFile(file).records, new AbortController().signal);
      await other.drawn();
      assert.equal(await recall(other), 'Nothing found.');
      assert.match(scene.sentText, /no longer available/);
    });

    it('holds no question that was asked without history, not even as a title', async () => {
      const window = await scene.open();
      await window.askAlone('A nightly job aside about a walrus.');
      await window.settled();
      await window.say(FACT);
      await restart(window);
      assert.match(await recall(window), /heron/);
      assert.doesNotMatch(scene.sentText, /walrus/);
    });

    it('comes with a remark when a conversation on the way is damaged', async () => {
      const { window, middle } = await twoBack();
      fs.writeFileSync(
        journalOf(middle),
        'not a journal at all, though it is long enough to be taken for one\n',
      );
      assert.match(await recall(window), /heron[^]*1 earlier conversation could not be read/);
    });
  });

  describe('@chat and @history', () => {
    async function beside() {
      const window = await scene.open();
      await window.say('Plan the release. We must never deploy on Fridays.');
      for (const text of ['and so on', 'that nightly job, heron-sweep or so, hm', 'thanks'])
        await window.say(text);
      await window.do(NEW);
      await window.say('Hello.');
      return window;
    }

    it('@chat sends a title and a brief in the new turn, opens the rest, and can be taken back', async () => {
      const window = await beside();
      const before = withoutMarkers(scene.sent.messages);
      window.answers.conversation = 'Plan the release. We must never deploy on Fridays.';
      await Promise.all([window.act({ type: 'attach-mention', value: 'chat' }), window.say('About that.')]);
      assert.deepEqual(withoutMarkers(scene.sent.messages).slice(0, 1), before);
      assert.match(
        JSON.stringify(scene.sent.messages.at(-1)),
        /title=.*Plan the release.*never deploy on Fridays/,
      );
      assert.match(await recall(window), /heron/);
      await window.do({ type: 'action', action: 'context' });
      await window.do({ type: 'take-back-reach', to: window.screen.preview.reach[0].to });
      assert.match(await recall(window), CLOSED);
      assert.doesNotMatch(scene.sentText, /Fridays|heron/);
    });

    it("@history opens this workspace's conversations, and no other's", async () => {
      await (
        await scene.open({ folder: scene.makeFolder('other') })
      ).say('The nightly job there is walrus-sweep.');
      const window = await beside();
      await window.do({ type: 'complete', query: 'hist' });
      assert.equal(window.screen.told.findLast(({ mentions }) => mentions).mentions[0].value, 'history');
      await window.do({ type: 'attach-mention', value: 'history' });
      assert.match(await recall(window), /heron/);
      assert.doesNotMatch(scene.sentText, /walrus/);
      await window.do({ type: 'take-back-reach', to: '' });
      assert.match(await recall(window), CLOSED);
    });

    it('a workspace can narrow the scope, and cannot widen it', () => {
      assert.deepEqual(
        [
          narrowerScope(undefined, 'workspace'),
          narrowerScope('conversation', 'trail'),
          narrowerScope('workspace', 'trail'),
        ],
        [undefined, 'conversation', 'trail'],
      );
    });
  });

  it('gives a model without tools what matches the message well, visibly, and nothing else', async () => {
    const { window } = await twoBack();
    scene.api.script({ status: 400, message: 'this model does not support tools' });
    await window.say('What is the nightly job called?');
    assert.match(JSON.stringify(scene.sent.messages.at(-1)), /<recalled>.*heron-sweep/);
    assert.equal(window.exchanges.at(-1).recalled.sources[0].turn, 1);
    await window.say('Thanks, how do I centre a div?');
    assert.doesNotMatch(JSON.stringify(scene.sent.messages.at(-1)), /recalled/);
    assert.match(scene.sentText, /heron-sweep/);
  });

  it('gives a model without tools no passages that would leave the message no room', async () => {
    const window = await scene.open({ settings: { 'context.maxTokens': 3000 } });
    const line = 'The walrus importer parses heron ledgers nightly';
    await window.say(
      Array.from({ length: 30 }, (_, at) => `${line} in batch ${at} of the otter run.`).join('\n'),
    );
    await window.do({ type: 'card', answer: 'handoff' });
    await window.do({ type: 'handoff-start', text: 'Go on.' });
    window.session.inputs.refusals.features.add('tools');
    let times = 200;
    while (!(await window.say(`${line}. `.repeat(times)))) times -= 10;
    assert.deepEqual([window.status.alert, window.exchanges[0].recalled], [null, undefined]);
    await window.say('Which batch of the otter run parses the heron ledgers?');
    assert.match(scene.sentText, /<recalled>.*otter run/);
  });

  describe('a note', () => {
    async function remember(window, ...typed) {
      window.answers.notes = typed;
      await window.do({ type: 'remember', id: window.exchanges[0].id, speaker: 'user', selection: '' });
    }
    async function withNote(options) {
      const window = await scene.open(options);
      await window.say('Use pnpm here.');
      await remember(window, 'Always use pnpm for the heron.');
      return window;
    }

    it('joins the new turn here, and is sent in every conversation and window of this workspace alone', async () => {
      const window = await withNote();
      const before = withoutMarkers(scene.sent.messages);
      assert.equal(window.asked.at(-1)[1], 'Use pnpm here.');
      await window.say('Next.');
      assert.deepEqual(withoutMarkers(scene.sent.messages).slice(0, 1), before);
      assert.match(scene.sentText, /heron/);
      const second = await scene.open();
      await second.do(NEW);
      await second.say('Fresh.');
      assert.match(scene.sentText, /heron/);
      await second.askAlone('Aside.');
      await second.settled();
      assert.doesNotMatch(scene.sentText, /heron/);
      await (await scene.open({ folder: scene.makeFolder('other') })).say('Elsewhere.');
      assert.doesNotMatch(scene.sentText, /heron/);
    });

    it('is refused past a tenth of the budget, with the text given back', async () => {
      const window = await withNote({ settings: { 'context.maxTokens': 3000 } });
      const long = 'A long note. '.repeat(75).trim();
      await remember(window, long, undefined);
      assert.deepEqual(window.asked.at(-1)[1], long);
      assert.match(window.asked.at(-1)[2], /tenth of the budget, which is 300 tokens/);
      assert.doesNotMatch(storedText(scene.root), /long note/);
    });

    it('passes the check for secrets, and is not saved while saving is off', async () => {
      const window = await withNote();
      window.answers.secrets = 'mask';
      await remember(window, ['password', ': ', 'Tr0ub4dor&3xQ9z'].join(''));
      await window.change({ 'history.persist': false });
      await remember(window, 'A walrus.');
      assert.match(storedText(scene.root), /password: \[masked/);
      assert.doesNotMatch(storedText(scene.root), /Tr0ub|walrus/);
    });

    it('stays through Clear unless the user says that it goes, and then comes back with Undo', async () => {
      const window = await withNote();
      await window.chat.erasure.confirmAndClear();
      assert.match(window.asked.at(-1)[1].detail, /also has 1 note/);
      assert.match(storedText(scene.root), /heron/);
      window.answers.delete = 'with-notes';
      assert.equal((await window.chat.erasure.confirmAndClear()).text, 'Cleared 1 note.');
      assert.doesNotMatch(storedText(scene.root), /heron/);
      await window.chat.erasure.undoClear();
      assert.match(storedText(scene.root), /heron/);
    });

    it('goes with the message that it was made from', async () => {
      const window = await withNote();
      await window.do({ type: 'delete', id: window.exchanges[0].id });
      assert.match(window.asked.at(-1)[1].detail, /note that you saved from it/);
      assert.doesNotMatch(storedText(scene.root), /pnpm/);
    });

    it('is not written over when its file is damaged', async () => {
      const window = await withNote();
      const file = path.join(path.dirname(journalOf(window.session.id)), 'notes.json');
      fs.truncateSync(file, fs.statSync(file).size - 5);
      await remember(window, 'Another.');
      await window.say('Next.');
      assert.match(window.status.notices[0].text, /notes\.json is damaged/);
      assert.match(fs.readFileSync(file, 'utf8'), /heron/);
    });
  });
});
