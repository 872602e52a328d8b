import assert from 'node:assert/strict';
import { importRecords, recordsToExport } from '../../../src/chat/history/transfer.ts';
import { ALWAYS_ALLOWED } from '../../../src/protocol/history.ts';
import { chatScene, storedText } from '../../support/chat-scene.mjs';

describe('what the user has taken back', () => {
  const scene = chatScene();

  it('stays out of a brief when an older backup is imported', async () => {
    const window = await scene.open();
    await window.say('The codename is kestrel.');
    const first = window.session.id;
    await window.do({ type: 'card', answer: 'handoff' });
    await window.do({
      type: 'handoff-start',
      text: '## Facts\nThe codename is kestrel.\nUse tabs.',
      lookup: true,
    });
    const { records } = structuredClone(await recordsToExport(window.store));
    await window.view.open(first);
    await window.settled();
    await window.do({ type: 'delete', id: window.exchanges[0].id });
    const { added } = await importRecords(window.chat, window.view, records, new AbortController().signal);
    assert.equal(added, 0);
    assert.doesNotMatch(storedText(scene.root), /kestrel/);
  });

  it('Always allow ends also in the conversation where it was given', async () => {
    const window = await scene.open();
    await window.say('The codename is kestrel.');
    await window.view.startNew();
    await window.settled();
    const asking = async () => {
      scene.api.script({ tools: [{ name: 'recall', input: { query: 'codename' } }] }, 'Done.');
      await window.type('Which one?');
      await window.until(() => window.status.permission);
    };
    await asking();
    await window.do({ type: 'permission', answer: 'always' });
    const given = window.session.id;
    await window.view.startNew();
    await window.settled();
    await window.do({ type: 'take-back-reach', to: ALWAYS_ALLOWED });
    await window.view.open(given);
    await window.settled();
    await asking();
    await window.do({ type: 'permission', answer: 'no' });
    assert.doesNotMatch(scene.sentText, /kestrel/);
    assert.equal(
      window.exchanges[1].reply.parts.find(({ kind }) => kind === 'tool').wording.did,
      'look-up not allowed',
    );
  });
});
