// A conversation stays with its server, and a key with its address: judged by which server got what.
import assert from 'node:assert/strict';
import { importRecords } from '../../../src/chat/history/transfer.ts';
import { sessionOwner } from '../../../src/chat/session/own-model.ts';
import { disconnect } from '../../../src/chat/models/server-commands.ts';
import { draftCommitMessage } from '../../../src/chat/session/draft-commit-message.ts';
import { blocksOf, chatScene } from '../../support/chat-scene.mjs';
import { History } from '../../support/history.mjs';
import { FakeMemento } from '../../support/memento.mjs';
import { MODEL, useProviders } from '../../support/providers.mjs';

const NEW = { type: 'action', action: 'new' };

describe("a conversation's server", () => {
  const start = useProviders();
  const scene = chatScene();
  const home = (model = MODEL) => ({ endpoint: { provider: 'anthropic', baseUrl: scene.api.url }, model });
  const counts = () => [scene.api.requests.length, other.api.requests.length];
  let other;

  beforeEach(async () => {
    other = { ...(await start('openai', { key: undefined, models: [{ id: 'other' }] })), model: 'other' };
  });

  async function choose({ chat, session }, { endpoint, model }) {
    const owner = sessionOwner(session, () => chat.sessions.all(), chat, true);
    assert.equal(await owner.choose({ endpoint, model }), undefined);
  }

  /** Chats at home, makes the other server the default elsewhere, and comes back after a reload. */
  async function reopened(begin = (window) => window.say('Private')) {
    const first = await scene.open();
    await begin(first);
    const { id } = first.session;
    await first.do(NEW);
    await choose(first, other);
    const window = await scene.reload(first);
    await window.do({ type: 'open-conversation', id });
    return window;
  }

  async function handOff(window) {
    await window.session.handoff.open();
    await window.do({ type: 'handoff-start', text: 'The brief' });
  }

  it('gets its messages after a reload, in the side bar and in a tab, while new ones go to the default', async () => {
    const window = await reopened();
    const { id } = window.session;
    await window.say('More');
    await window.do(NEW);
    await (await window.openTab(id)).say('And more');
    assert.deepEqual([counts(), scene.sent.model], [[3, 0], MODEL]);
    await window.say('Public');
    assert.deepEqual(counts(), [3, 1]);
  });

  it('gets the requests for its brief and its commit message, and those of its fork and its handoff', async () => {
    const window = await reopened();
    const staged = { stagedChanges: async () => ({ kind: 'text', name: '@staged', text: '+a', files: [] }) };
    await draftCommitMessage(window.session, { root: '', log: [] }, staged, new AbortController().signal);
    await window.do({ type: 'fork', id: window.exchanges[0].id });
    await window.say('Forked');
    await handOff(window);
    await window.say('Handed off');
    assert.deepEqual(counts(), [5, 0]);
  });

  it('changes when the user chooses another in the conversation, also the default one', async () => {
    const window = await reopened();
    await choose(window, other);
    await (await scene.reload(window)).say('More');
    assert.deepEqual(counts(), [1, 1]);
  });

  it('stays when another window or the user changes the settings', async () => {
    const window = await scene.open();
    const third = await start('anthropic', { key: undefined });
    await window.change({ baseUrl: third.api.url });
    await window.say('Private');
    await window.change({ provider: 'openai', baseUrl: other.endpoint.baseUrl, model: 'other' });
    await (await scene.reload(window)).say('More');
    assert.deepEqual([counts(), third.api.requests.length], [[0, 0], 2]);
  });

  it('keeps its model when another conversation chooses one, and follows an edit of cairn.model', async () => {
    const window = await scene.open();
    await window.say('one');
    await window.change({ model: 'claude-opus-5-6' });
    const tab = await window.openTab();
    await window.do(NEW);
    await choose(window, home('claude-haiku-4-5'));
    await tab.say('two');
    assert.equal(scene.sent.model, 'claude-opus-5-6');
  });

  it('is not one that only failed', async () => {
    const window = await scene.open();
    scene.api.script({ status: 401 });
    await window.say('one');
    await window.change({ provider: 'openai', baseUrl: other.endpoint.baseUrl, model: 'other' });
    await window.do({ type: 'action', action: 'retry' });
    assert.deepEqual(counts(), [1, 1]);
  });

  it('is replaced by none after Disconnect, until the user chooses', async () => {
    const window = await reopened();
    const dialogs = { showInfo: () => undefined, showError: assert.fail };
    await disconnect(window.chat.connections, home().endpoint, other.endpoint, dialogs);
    await window.say('More');
    await window.do({ type: 'open-raw-request' });
    await handOff(window);
    await window.say('Handed off');
    assert.deepEqual([counts(), window.status.connection.connected], [[1, 0], false]);
    assert.match(window.status.notices[0].text, /on a server that is not connected/);
    await choose(window, other);
    await window.do({ type: 'action', action: 'retry' });
    assert.deepEqual(counts(), [1, 1]);
  });

  it('is the one in use at the upgrade, if the first release stored it', async () => {
    const history = new History();
    history.answer(history.ask('Private'), 'Noted.');
    const entries = history.entries.map((entry) =>
      entry.type === 'reply' ? { ...entry, model: MODEL, bytes: 100 } : entry,
    );
    const window = await reopened(({ session }) => session.stored.append(entries));
    await window.say('More');
    assert.deepEqual(counts(), [1, 0]);
  });

  it('is the default one for an import whose own was never connected here', async () => {
    const window = await scene.open();
    const history = new History();
    history.answer(history.ask('Imported'), 'Noted.');
    const entries = history.entries.map((entry) =>
      entry.type === 'reply' ? { ...entry, model: 'theirs', server: 'elsewhere', bytes: 100 } : entry,
    );
    await importRecords(window.chat, window.view, [{ id: 'x', entries }], new AbortController().signal);
    await window.drawn();
    await window.say('More');
    assert.match(scene.sentText, /Imported/);
  });

  for (const change of ['server', 'model']) {
    it(`finishes a reply with tool calls when the ${change} changes under it`, async () => {
      const window = await scene.open();
      const gate = scene.api.gate('end');
      scene.api.script(
        { text: 'Looking. ', tools: [{ name: 'recall', input: { query: 'x' } }], gate },
        'No.',
      );
      await window.type('Look it up');
      await gate.reached;
      const next = change === 'server' ? other : { ...home('claude-opus-5-6'), api: scene.api };
      await choose(window, next);
      gate.release();
      await window.settled();
      assert.deepEqual(
        [window.replies, counts(), scene.sent.model, blocksOf(scene.sent, 'tool_result').length],
        [['Looking. No.'], [2, 0], MODEL, 1],
      );
      await window.say('Next');
      assert.equal(next.api.requests.at(-1).body.model, next.model);
    });
  }

  describe('and its key', () => {
    const at = (path) => ({ provider: 'openai', baseUrl: `https://gateway.example${path}` });
    const keysAt = (window, ...paths) =>
      Promise.all(paths.map(async (path) => (await window.chat.connections.savedAccess(at(path)))?.key));

    it('is sent to its own address on a host that has two', async () => {
      const window = await scene.open({ settings: other.endpoint });
      const { connections } = window.chat;
      await connections.saveAccess({ ...other.endpoint, key: 'first' });
      await connections.saveAccess({ provider: 'anthropic', baseUrl: other.api.url, key: 'second' });
      await connections.forgetAccess({ provider: 'anthropic', baseUrl: other.api.url });
      await window.change({ model: 'other' });
      await window.say('one');
      assert.equal(other.api.requests[0].headers.authorization, 'Bearer first');
    });

    it('works as an earlier release saved it, at the addresses that used it and no other', async () => {
      const userState = new FakeMemento();
      await userState.update(
        'connections',
        ['/a', '/b'].map((path) => ({ endpoint: at(path), model: 'other' })),
      );
      const window = await scene.open({ userState, keys: new Map([['https://gateway.example', 'old']]) });
      assert.deepEqual(await keysAt(window, '/c', '', '/a', '/b'), [undefined, undefined, 'old', 'old']);
      await window.chat.connections.saveAccess({ ...at('/b'), key: 'new' });
      await window.chat.connections.forgetAccess(at('/a'));
      assert.deepEqual([...window.options.keys.values()], ['new']);
    });

    it('goes to the first address that is used, if an earlier release kept no list of them', async () => {
      const window = await scene.open({ keys: new Map([['https://gateway.example', 'old']]) });
      assert.deepEqual([await keysAt(window, '/a'), await keysAt(window, '/b')], [['old'], [undefined]]);
    });
  });
});
