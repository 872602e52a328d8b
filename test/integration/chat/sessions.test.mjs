import assert from 'node:assert/strict';
import { mock } from 'node:test';
import v8 from 'node:v8';
import vm from 'node:vm';
import { importRecords } from '../../../src/chat/history/transfer.ts';
import { sessionOwner } from '../../../src/chat/session/own-model.ts';
import { chatScene, storedText, turnsOf } from '../../support/chat-scene.mjs';
import { History } from '../../support/history.mjs';

const NEW = { type: 'action', action: 'new' };
const texts = (page) => page.exchanges.map(({ text }) => text);

describe('several conversations at once', () => {
  const scene = chatScene();
  const asked = () => scene.api.requests.map(({ body }) => turnsOf(body).at(-1)[1]);
  const spoken = () => turnsOf(scene.sent).map(([, text]) => text);

  /** Sends `text`, and holds its reply after "Hello". */
  async function beginReply(page, text) {
    const gate = scene.api.gate('text', 5);
    scene.api.script({ text: 'Hello world', gate });
    await page.type(text);
    await page.until(() => page.replies.at(-1) === 'Hello');
    return gate;
  }

  /** Makes the next attachment take until the function that this gives is called. */
  function slowAttachment(page) {
    let finish;
    const attachment = {
      kind: 'attachment',
      attachment: { kind: 'text', name: 'slow.txt', text: 'slow text' },
    };
    const reading = new Promise((resolve) => (finish = () => resolve(attachment)));
    page.chat.workspace.attachMention = () => reading;
    void page.act({ type: 'attach-mention', value: 'slow.txt' });
    return finish;
  }

  describe('a reply and its queue', () => {
    const departures = {
      'New Conversation': (window) => window.act(NEW),
      'opening another': (window, other) => window.act({ type: 'open-conversation', id: other }),
      'an import': (window) => {
        const history = new History();
        history.exchange('Imported', 'Yes');
        return importRecords(
          window.chat,
          window.view,
          [{ id: 'x', entries: history.entries }],
          new AbortController().signal,
        );
      },
      'closing the view': (window) => window.hide(),
    };
    for (const [name, leave] of Object.entries(departures)) {
      it(`go on after ${name}, and are unread until they are shown`, async () => {
        const window = await scene.open();
        await window.say('other');
        const other = window.session.id;
        await window.do(NEW);
        const { id } = window.session;
        const gate = await beginReply(window, 'one');
        await window.type('two');
        await leave(window, other);
        const { views } = window.chat;
        assert.deepEqual([views.activityOf(id), views.unseen], ['replying', ['replying']]);
        gate.release();
        await window.until(() => views.activityOf(id) === 'unread');
        assert.deepEqual([spoken(), views.unseen], [['one', 'Hello world', 'two'], ['unread']]);
        await window.load();
        await window.do({ type: 'open-conversation', id });
        assert.deepEqual([window.replies, views.unseen], [['Hello world', 'Reply 3.'], []]);
      });
    }

    it('do not hold up another conversation', async () => {
      const window = await scene.open();
      await beginReply(window, 'slow');
      await window.act(NEW);
      await window.drawn();
      await window.say('quick');
      assert.deepEqual([spoken(), window.replies], [['quick'], ['Reply 2.']]);
    });

    it('stop when their conversation is cleared in the background', async () => {
      const window = await scene.open();
      await beginReply(window, 'a heron');
      await window.type('another heron');
      await window.do(NEW);
      await window.chat.erasure.clear('all', { canUndo: false });
      await scene.api.requests[0].closed;
      assert.deepEqual([asked(), window.chat.views.unseen], [['a heron'], []]);
      assert.doesNotMatch(storedText(scene.root), /heron/);
    });

    it('are freed when drafting a handoff throws', async () => {
      const window = await scene.open();
      const gate = await beginReply(window, 'one');
      const drafting = window.act({ type: 'card', answer: 'handoff' });
      await window.type('two');
      const { inputs } = window.session;
      mock.method(inputs, 'server').mock.mockImplementationOnce(() => Promise.reject(new Error('boom')));
      gate.release();
      await assert.rejects(drafting, /boom/);
      await window.settled();
      assert.deepEqual([asked(), window.status.handoff], [['one', 'two'], null]);
    });
  });

  it('holds nothing of a conversation that is neither shown nor replying', async () => {
    v8.setFlagsFromString('--expose-gc');
    const collect = vm.runInNewContext('gc');
    const window = await scene.open();
    const gate = await beginReply(window, 'one');
    const left = [new WeakRef(window.session), new WeakRef(window.conversation)];
    await window.do(NEW);
    gate.release();
    await window.until(() => window.chat.sessions.all().length === 1);
    await window.say('two');
    await window.store.flush();
    await window.until(() => (collect(), left.every((reference) => !reference.deref())));
  });

  describe('overlapping actions', () => {
    it('send a message to the conversation on the screen while another is loading', async () => {
      const window = await scene.open();
      await window.say('first');
      const first = window.session.id;
      await window.do(NEW);
      await window.say('second');
      await Promise.all([window.act({ type: 'open-conversation', id: first }), window.type('more')]);
      await scene.api.waitForRequests(3);
      await window.settled();
      assert.deepEqual([spoken(), texts(window)], [['second', 'Reply 2.', 'more'], ['first']]);
    });

    it('show a new conversation at once on a slow disk, and send the next message there', async () => {
      const window = await scene.open();
      await window.say('old');
      const open = window.store.open.bind(window.store);
      let finish;
      const disk = new Promise((resolve) => (finish = resolve));
      mock.method(window.store, 'open', (...args) => disk.then(() => open(...args)));
      const moving = window.act(NEW);
      await window
        .until(() => texts(window).length === 0, 2000)
        .catch((error) => (finish(), Promise.reject(error)));
      const saying = window.say('new');
      finish();
      await Promise.all([moving, saying]);
      assert.deepEqual([spoken(), texts(window)], [['new'], ['new']]);
    });

    it('begin a new conversation while the first message of this one is still on its way', async () => {
      const window = await scene.open();
      const finish = slowAttachment(window);
      await window.act({ type: 'draft', text: 'first' });
      const typing = window.type('first');
      for (let times = 0; times < 2; times++) await window.do(NEW);
      finish();
      assert.equal(await typing, true);
      await scene.api.waitForRequests(1);
      await window.say('second');
      assert.deepEqual([spoken(), texts(window)], [['second'], ['second']]);
    });

    it('cancel a queued message while an attachment is being read', async () => {
      const window = await scene.open();
      const gate = await beginReply(window, 'one');
      await window.type('two');
      const finish = slowAttachment(window);
      await window.act({ type: 'cancel-queued', id: window.conversation.queue[0].id });
      gate.release();
      await window.settled();
      finish();
      assert.deepEqual(asked(), ['one']);
    });

    it('send a message with the attachment that was still being read', async () => {
      const window = await scene.open();
      const finish = slowAttachment(window);
      const saying = window.say('look');
      finish();
      await saying;
      assert.match(scene.sentText, /slow text/);
    });

    it('return a slow message to the box, or send it, and never both', async () => {
      const window = await scene.open();
      const finish = slowAttachment(window);
      const typing = window.type('changed my mind');
      await window.act({ type: 'withdraw', token: window.lastToken });
      finish();
      assert.equal(await typing, false);

      const recorded = mock.method(window.session.recorder, 'record');
      recorded.mock.mockImplementationOnce(async (...entries) => {
        await window.act({ type: 'withdraw', token: window.lastToken });
        return window.session.recorder.record(...entries);
      });
      assert.equal(await window.say('too late'), true);
      assert.deepEqual(
        asked().map((text) => text.split('\n').at(-1)),
        ['too late'],
      );
    });
  });

  it('gives the box the focus once a picker has closed, and leaves it to a screen that opens', async () => {
    const window = await scene.open();
    await window.say('one');
    const focusings = async (intent) => {
      const before = window.screen.told.length;
      await window.do(intent);
      return window.screen.told.slice(before).filter(({ target }) => target === 'message').length;
    };
    const intents = [
      { type: 'action', action: 'connect' },
      { type: 'attach-mention', value: 'chat' },
      { type: 'remember', id: window.exchanges[0].id, speaker: 'user', selection: '' },
      { type: 'slash', command: 'model', text: '' },
      { type: 'slash', command: 'history', text: '' },
      { type: 'action', action: 'settings' },
    ];
    const counts = [];
    for (const intent of intents) counts.push(await focusings(intent));
    assert.deepEqual(counts, [1, 1, 1, 1, 0, 0]);
  });

  describe('a tab', () => {
    it('shows the same as the side bar, draft included', async () => {
      const window = await scene.open();
      const tab = await window.openTab();
      await tab.do({ type: 'draft', text: 'from the tab' });
      await window.drawn();
      assert.equal(window.screen.draft, 'from the tab');
      const gate = await beginReply(tab, 'from the tab');
      await window.until(() => window.replies[0] === 'Hello');
      assert.equal(window.screen.draft, '');
      gate.release();
      await Promise.all([window.settled(), tab.settled()]);
      assert.deepEqual(window.screen.items, tab.screen.items);
      assert.ok(!tab.screen.told.some(({ type }) => type === 'draft'), 'A page is not told its own typing.');
    });

    it('has its own draft and model, over a reload', async () => {
      const window = await scene.open();
      const choose = (page, model) =>
        sessionOwner(page.session, () => window.chat.sessions.all(), window.chat, page === window).choose({
          ...page.session.inputs.target,
          model,
        });
      const [chosen, untouched] = [await window.openTab(), await window.openTab()];
      for (const tab of [chosen, untouched]) await tab.do(NEW);
      await choose(chosen, 'claude-opus-5-6');
      await choose(window, 'claude-haiku-4-5');
      for (const page of [chosen, untouched, window]) await page.do({ type: 'draft', text: page.session.id });

      const next = await scene.reload(window);
      const pages = [await next.openTab(chosen.session.id), await next.openTab(untouched.session.id), next];
      for (const page of pages) {
        assert.equal(page.screen.draft, page.session.id);
        await page.say('hi');
      }
      assert.deepEqual(
        scene.api.requests.map(({ body }) => body.model),
        ['claude-opus-5-6', 'claude-sonnet-5-6', 'claude-haiku-4-5'],
      );
    });

    it('takes the commands when it was used last, and a commit when it was last written in', async () => {
      const window = await scene.open();
      await window.say('side');
      const tab = await window.openTab();
      await tab.do(NEW);
      await tab.say('tab');
      assert.equal(window.chat.views.lastUsed, tab.view);
      await window.do({ type: 'focused' });
      await window.chat.milestones.notice({ kind: 'commit', key: 'c1', subject: 'Fix' });
      assert.equal(window.chat.views.lastUsed, window.view);
      assert.deepEqual([tab.conversation.milestones.length, window.conversation.milestones.length], [1, 0]);
    });
  });

  describe('Fork', () => {
    async function forked() {
      const window = await scene.open();
      for (const text of ['a heron', 'a secret aside', 'three', 'four']) await window.say(text);
      await window.do({ type: 'leave-out', id: window.exchanges[1].id, on: true });
      const original = window.session.id;
      await window.do({ type: 'fork', id: window.exchanges[2].id });
      return { window, original };
    }

    it('takes all before the message, puts that in the box, and links both ways', async () => {
      const { window, original } = await forked();
      assert.equal(window.screen.draft, 'three');
      await window.say('three, edited');
      assert.deepEqual(
        [spoken().slice(1), window.status.title],
        [['Reply 1.', 'three, edited'], 'three, edited'],
      );
      assert.match(spoken()[0], /^\[Use recall.*\na heron$/);
      const fork = window.session.id;
      const linked = () => window.screen.items.find(({ link }) => link).link.conversation;
      await window.do({ type: 'open-conversation', id: linked() });
      assert.deepEqual([window.session.id, linked()], [original, fork]);
      assert.deepEqual(texts(window), ['a heron', 'a secret aside', 'three', 'four']);
    });

    it('leaves a deleted message in the other conversation only if the user says so', async () => {
      const { window } = await forked();
      await window.do({ type: 'delete', id: window.exchanges[1].id });
      assert.match(window.asked.at(-1)[1].detail, /copy stays in the forked conversation "a heron"/);
      assert.match(storedText(scene.root), /secret aside/);
      window.answers.delete = 'everywhere';
      await window.do({ type: 'delete', id: window.exchanges[0].id });
      await window.store.flush();
      assert.doesNotMatch(storedText(scene.root) + window.options.memento.json, /heron/);
    });
  });

  describe('a second window', () => {
    it('reloads into its own conversation', async () => {
      const first = await scene.open();
      await first.say('mine');
      const second = await scene.open({ memento: first.options.memento });
      await second.do(NEW);
      await second.say('yours');
      await first.close();
      await second.store.flush();
      await second.say('still yours');
      await second.store.flush();
      assert.deepEqual(
        texts(await scene.open({ memento: first.options.memento, remembered: first.session.id })),
        ['mine'],
      );
    });

    it('follows Clear and Undo', async () => {
      const first = await scene.open();
      await first.say('one');
      const second = await scene.open();
      await first.chat.erasure.clear('all', { canUndo: true });
      await second.until(() => texts(second).length === 0);
      await first.chat.erasure.undoClear();
      await second.until(() => texts(second).join() === 'one');
    });

    it("never shows the first one's running reply as ended early", async () => {
      const first = await scene.open();
      await first.say('start');
      const second = await scene.open();
      for (let turn = 0; turn < 12; turn++) await first.say(`turn ${turn}`);
      await second.until(() => second.replies.at(-1) === 'Reply 13.');
      const posted = second.envelopes.flatMap(({ updates }) =>
        updates.flatMap(({ changed = [] }) => changed),
      );
      assert.deepEqual(
        posted.filter(({ reply }) => reply?.state === 'stopped'),
        [],
      );
    });
  });
});
