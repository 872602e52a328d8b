import assert from 'node:assert/strict';
import { chatScene, storedText, turnsOf } from '../../support/chat-scene.mjs';

describe('a drafted handoff', () => {
  const scene = chatScene();
  const restart = (window, ...briefs) => {
    scene.api.script(...briefs);
    return window.do({ type: 'card', answer: 'handoff' });
  };
  const rewrite = (window, brief) => {
    scene.api.script(brief);
    return window.do({ type: 'handoff-rewrite' });
  };
  const start = (window, text = window.screen.handoff) => window.do({ type: 'handoff-start', text });
  const asked = () => turnsOf(scene.sent).at(-1)[1];
  async function begun() {
    const window = await scene.open();
    await window.say('Write a CSV importer.');
    return window;
  }

  it('is written with the milestones in view', async () => {
    const window = await begun();
    for (const event of [
      { kind: 'commit', key: 'c1', subject: 'Add quoting' },
      { kind: 'tests', tests: 'npm test', passed: false },
      { kind: 'tests', tests: 'npm test', passed: true },
    ])
      await window.chat.milestones.notice(event);
    await restart(window);
    assert.match(asked(), /Committed: Add quoting.*\n.*Tests pass again: npm test/);
  });

  it("counts in the meter's cost, also when it is cancelled and after a reload", async () => {
    let window = await begun();
    const before = window.status.meter.costs.conversation.dollars;
    await restart(window);
    await window.do({ type: 'handoff-cancel' });
    window = await scene.reload(window);
    assert.ok(window.status.meter.costs.conversation.dollars > before);
    assert.deepEqual(
      window.conversation.billed.map(({ end }) => end.usage.output),
      scene.api.requests.map(({ usage }) => usage.output_tokens),
    );
  });

  it('is written towards what the user says comes next, and keeps their own lines', async () => {
    const window = await begun();
    await restart(window, 'First brief.');
    await window.do({ type: 'handoff-edit', text: 'First brief.\nMy own line.' });
    await window.do({ type: 'handoff-purpose', text: 'the release script' });
    await rewrite(window, 'Second brief.');
    assert.match(asked(), /the release script/);
    await rewrite(window, 'Third brief.');
    assert.equal(window.screen.handoff, 'Third brief.\n\n## Added by the user\nMy own line.');
    await start(window);
    await window.say('Go.');
    assert.match(scene.sentText, /the release script.*Third brief.*My own line/);
  });

  it('stays as it is when a rewrite fails, or is cut off by a reload', async () => {
    let window = await begun();
    await restart(window, 'A good brief.');
    await rewrite(window, { status: 529 });
    assert.equal(window.screen.handoff, 'A good brief.');

    scene.api.script({ text: 'Half of ano', gate: scene.api.gate() });
    const requests = scene.api.requests.length;
    void window.act({ type: 'handoff-rewrite' });
    await window.until(() => scene.api.requests.length > requests);
    window = await scene.reload(window);
    assert.equal(window.screen.handoff, 'A good brief.');
  });

  it('is rewritten from the text as the user left it', async () => {
    const window = await begun();
    await restart(window, 'Goal: an importer.\nPort: 3000');
    await window.do({ type: 'handoff-edit', text: 'Goal: an importer.\nPort: 4100' });
    await rewrite(window, 'Goal: a CSV importer.\nPort: 3000');
    assert.match(asked(), /<draft>\nGoal: an importer.\nPort: 4100\n<\/draft>/);
    assert.match(window.screen.handoff, /Port: 4100/);
    assert.doesNotMatch(window.screen.handoff, /3000/);
  });

  it('warns of an exchange that is left out meanwhile, until it is rewritten', async () => {
    let window = await begun();
    await window.say('Never name the walrus.');
    await restart(window, { status: 529 });
    await window.do({ type: 'leave-out', id: window.exchanges[1].id, on: true });
    window = await scene.reload(window);
    assert.match(window.screen.handoff, /walrus/);
    assert.match(window.status.handoff.warning, /left out turn 2/);
    await rewrite(window, { status: 529 });
    assert.doesNotMatch(window.screen.handoff + scene.sentText, /walrus/);
    assert.equal(window.status.handoff.warning, undefined);
  });

  it('keeps an edit over Cancel and a reload, and brings the rest up to date', async () => {
    let window = await begun();
    await restart(window, 'First brief.');
    await window.do({ type: 'handoff-edit', text: 'My own line.' });
    await window.do({ type: 'handoff-cancel' });
    window = await scene.reload(window);
    assert.equal(window.status.handoff, null);
    await restart(window);
    assert.deepEqual([window.screen.handoff, scene.api.requests.length], ['My own line.', 2]);
    await window.do({ type: 'handoff-cancel' });
    await window.say('Add quoting.');
    await restart(window, 'Second brief.');
    assert.match(window.screen.handoff, /^Second brief\..*My own line\.$/s);
  });

  it('is erased after Cancel too, with a message that it may quote', async () => {
    const window = await begun();
    await restart(window);
    await window.do({ type: 'handoff-edit', text: 'A CSV importer, please.' });
    await window.do({ type: 'handoff-cancel' });
    await window.do({ type: 'delete', id: window.exchanges[0].id });
    await scene.reload(window);
    assert.doesNotMatch(storedText(scene.root), /CSV importer/);
  });

  it('is finished by Cairn after a reload while it was written', async () => {
    let window = await begun();
    const gate = scene.api.gate('text', 3);
    scene.api.script({ text: 'The brief.', gate });
    const writing = window.act({ type: 'card', answer: 'handoff' });
    await window.until(() => window.screen.handoff === 'The');
    await window.act({ type: 'handoff-purpose', text: 'quoting' });
    window = await scene.reload(window);
    await writing;
    const { writing: isWriting, purpose, remarks } = window.status.handoff;
    assert.deepEqual([isWriting, purpose, scene.api.requests.length], [false, 'quoting', 2]);
    assert.match(window.screen.handoff + remarks[0], /CSV importer.*interrupted/s);
  });

  it('names what comes next, also where the brief has those words', async () => {
    const window = await begun();
    await restart(window, '## Done\n- quoting');
    await window.do({ type: 'handoff-purpose', text: 'quoting' });
    await start(window);
    assert.equal(window.conversation.handoff.text, '## Next\n- quoting\n\n## Done\n- quoting');
  });

  it('keeps the look-up turned off over a rewrite and a reload', async () => {
    let window = await begun();
    await restart(window);
    await window.do({ type: 'handoff-lookup', on: false });
    await rewrite(window, 'Second brief.');
    window = await scene.reload(window);
    assert.equal(window.status.handoff.lookup, false);
  });

  it('hands on which tests fail, also after a reload', async () => {
    let window = await begun();
    const run = (tests, passed) => window.chat.milestones.notice({ kind: 'tests', tests, passed });
    for (const tests of ['npm test', 'pytest']) await run(tests, false);
    await run('pytest', true);
    window = await scene.reload(window);
    await restart(window);
    await start(window);
    for (const tests of ['npm test', 'pytest']) await run(tests, true);
    assert.deepEqual(
      window.conversation.milestones.map(({ entry }) => entry.label),
      ['npm test'],
    );
  });

  it('is not begun in an empty conversation, which is no error', async () => {
    const window = await scene.open();
    await restart(window);
    assert.deepEqual([window.status.handoff, window.status.alert.isRemark], [null, true]);
    await window.do({ type: 'image-unreadable', name: 'a.png' });
    assert.deepEqual(Object.keys(window.status.alert), ['text', 'buttons']);
  });

  it('sends no block for a blank brief', async () => {
    const window = await begun();
    await restart(window);
    await window.do({ type: 'handoff-start', text: ' \n\t', lookup: false });
    await window.say('Go.');
    assert.deepEqual(turnsOf(scene.sent), [['user', 'Go.']]);
  });
});
