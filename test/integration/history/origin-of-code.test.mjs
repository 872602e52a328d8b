import assert from 'node:assert/strict';
import { History } from '../../support/history.mjs';
import { useHistoryFolder } from '../../support/history-folder.mjs';

const RETRY =
  'function retry(job) {\n  for (let tries = 0; tries < 7; tries++) {\n    if (job.run()) return;\n  }\n}\n';
const COMMIT = 'a1'.repeat(20);

describe('the origin of some lines of code', () => {
  const place = useHistoryFolder();
  const originOf = (text, line, more) =>
    place.open()('originOfCode', {
      paths: ['src/a.js'],
      text,
      first: line,
      last: line,
      commits: [],
      ...more,
    });

  function edit(history, oldText, newText, state = 'applied') {
    const message = history.ask('Change it.');
    const reply = history.answer(message, 'Done.');
    const id = history.add({
      type: 'edit',
      message,
      reply,
      path: 'src/a.js',
      replacements: [{ oldText, newText }],
      added: 1,
      removed: 0,
    });
    history.add({ type: 'edit-state', message, edits: [id], state });
    return message;
  }

  it('is the exchange that last wrote each, after they have moved and been indented anew', async () => {
    const history = new History();
    const first = edit(history, '', RETRY);
    const second = edit(history, RETRY, RETRY.replace('< 7', '< 9'));
    edit(history, '', RETRY, 'discarded');
    place.write('a', history);
    const now = `// Jobs\nnamespace jobs {\n${RETRY.replace('< 7', '< 9').replace(/^(?=.)/gm, '\t')}}\n`;
    const origins = [];
    for (const line of [0, 2, 3, 4]) origins.push(await originOf(now, line));
    assert.deepEqual(
      origins.map((each) => each && [each.item, each.by]),
      [undefined, [first, 'edit'], [second, 'edit'], [first, 'edit']],
    );
  });

  it('is also an exchange that the user has left out of the context', async () => {
    const history = new History();
    const message = edit(history, '', RETRY);
    history.add({ type: 'leave-out', message, on: true });
    assert.ok(history.conversation.exchange(message).leftOut);
    place.write('a', history);
    assert.equal((await originOf(RETRY, 1)).item, message);
  });

  it('is not sure of a short line whose neighbours differ', async () => {
    const history = new History();
    edit(history, '', RETRY);
    place.write('a', history);
    assert.equal((await originOf('if (other) {\n  stop();\n}\n', 2)).by, 'likeness');
  });

  it('is the conversation of their commit if no edit wrote them', async () => {
    const history = new History();
    history.exchange('How should it retry?');
    history.add({ type: 'milestone', id: `commit-${COMMIT}`, kind: 'commit', label: 'Retry' });
    place.write('a', history);
    const { name, item, by } = await originOf(RETRY, 1, { commits: ['b2'.repeat(20), COMMIT] });
    assert.deepEqual([name, item, by], ['a', `commit-${COMMIT}`, 'commit']);
  });

  for (const [name, input] of Object.entries({
    Write: { file_path: '/home/dev/shop/src/a.js', content: RETRY },
    MultiEdit: { file_path: 'C:\\shop\\src\\a.js', edits: [{ old_string: 'x', new_string: RETRY }] },
    apply_patch: {
      input: `*** Begin Patch\n*** Update File: src/a.js\n@@\n-x\n${RETRY.replace(/^(?=.)/gm, '+')}*** End Patch`,
    },
    replace_in_file: { path: 'src/a.js', diff: `------- SEARCH\nx\n=======\n${RETRY}+++++++ REPLACE` },
  })) {
    it(`is found in an imported call of ${name}`, async () => {
      const history = new History();
      const message = history.add({ type: 'message', text: 'Add retries.', attachments: [] });
      history.add({ type: 'sent', message, date: '', applied: [] });
      history.answer(message, [{ type: 'tool_use', id: 't', name, input }]);
      place.write('a', history);
      const { item, by } = await originOf(RETRY, 1);
      assert.deepEqual([item, by], [message, 'edit']);
    });
  }
});
