import assert from 'node:assert/strict';
import { recall, recallText } from '../../../src/core/context/recall.ts';
import { utf8Length } from '../../../src/core/text.ts';
import { History } from '../../support/history.mjs';
import { addFiller, recordTrim } from './trimming.mjs';

describe('recall', () => {
  let history;
  const search = (query, maxBytes = 4000) =>
    recallText(history.conversation, recall(history.conversation, query, maxBytes));
  beforeEach(() => {
    history = new History();
    addFiller(history, 10);
  });

  it('gives the best passage first, verbatim, with its turn', () => {
    history.exchange('Failed invoices are retried at dawn.');
    addFiller(history, 10, 2);
    recordTrim(history);
    assert.match(
      search('when does the parser retry an invoice?'),
      /^Turn \[11 user\] Failed invoices are retried at dawn\./,
    );
  });

  it('finds an answer by the words of its question', () => {
    history.exchange('Which colour is the logo?', 'Teal.');
    recordTrim(history);
    assert.match(search('logo colour'), /Teal\./);
  });

  it('searches attachments, tool results, parts of identifiers and other scripts', () => {
    const attachments = [{ kind: 'text', name: 'ledger.ts', text: 'const maxOverdraft = 250;' }];
    const message = history.ask('数据库在上海。Сервер стоит в подвале.', { attachments });
    const call = { type: 'tool_use', id: 't', name: 'read_file', input: {} };
    const reply = history.answer(message, [call], { outcome: { kind: 'done', stop: 'tool_use' } });
    history.add({ type: 'tool-results', message, reply, results: [{ call: 't', text: 'quota: 17' }] });
    recordTrim(history);
    assert.match(search('overdraft'), /attached ledger\.ts\] const maxOverdraft = 250;/);
    assert.match(search('quota'), /read_file result\] quota: 17/);
    assert.match(search('数据库'), /上海/);
    assert.match(search('сервер'), /подвале/);
  });

  it('never gives what is after the cut, left out or asked alone', () => {
    history.add({ type: 'leave-out', message: history.exchange('The walrus is one.'), on: true });
    history.exchange('The walrus is two.', 'Noted.', { alone: true });
    recordTrim(history);
    history.exchange('The walrus is three.');
    assert.equal(search('walrus'), 'Nothing found.');
  });

  it('keeps an earlier result as it was, until its exchange is left out', () => {
    const message = history.exchange('The walrus is called Otto.');
    recordTrim(history);
    const quotes = recall(history.conversation, 'walrus', 4000);
    const text = recallText(history.conversation, quotes);
    history.exchange('The walrus has left.');
    recordTrim(history);
    assert.equal(recallText(history.conversation, quotes), text);
    history.add({ type: 'leave-out', message, on: true });
    assert.equal(recallText(history.conversation, quotes), 'Nothing found.');
  });

  it('fits any room without splitting a character', () => {
    history.exchange(`walrus ${'🚀'.repeat(200)}`, 'A walrus again.');
    recordTrim(history);
    for (let room = 20; room < 900; room += 7) {
      const text = search('walrus', room);
      assert.ok(utf8Length(text) <= room && !text.includes('\ufffd'), `room: ${room}`);
      if (room > 60) assert.match(text, /walrus/);
    }
  });

  it('gives five results at most, and takes any query as text', () => {
    recordTrim(history);
    assert.equal(recall(history.conversation, 'parser queue cache', 100_000).length, 5);
    for (const query of ['', '(*[', 'zz\\zz', 'z'.repeat(1_000_000)])
      assert.equal(search(query), 'Nothing found.');
  });
});
