import assert from 'node:assert/strict';
import * as v from 'valibot';
import { resultText } from '../../../src/core/prompt/turns.ts';
import { Conversation } from '../../../src/core/conversation/conversation.ts';
import { entrySchema } from '../../../src/core/conversation/entries.ts';
import { recallText } from '../../../src/core/recall/render.ts';
import { utf8Length } from '../../../src/core/text.ts';
import { recalled, recalledText } from '../../bench/memory/recall.mjs';
import { History } from '../../support/history.mjs';
import { addFiller, recordTrim } from './trimming.mjs';

describe('recall', () => {
  let history;
  const search = (query, roomBytes) => recalledText(history.conversation, query, roomBytes);
  function sayOn(date, text) {
    const message = history.add({ type: 'message', text, attachments: [] });
    history.add({ type: 'sent', message, date, applied: [] });
    history.answer(message, 'Noted.');
    return message;
  }
  beforeEach(() => {
    history = new History();
    addFiller(history, 10);
  });

  it('gives the best passage verbatim, with its turn, when only one fits', () => {
    history.exchange('Failed invoices are retried at dawn.');
    addFiller(history, 10, 2);
    recordTrim(history);
    assert.match(
      search('when does the parser retry an invoice?', 70),
      /^2026-01-05:\n\[11 user\] Failed invoices are retried at dawn\.$/,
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
    const result = recalled(history.conversation, 'walrus');
    const text = recallText(history.conversation, result);
    history.exchange('The walrus has left.');
    recordTrim(history);
    assert.equal(recallText(history.conversation, result), text);
    history.add({ type: 'leave-out', message, on: true });
    assert.doesNotMatch(recallText(history.conversation, result), /Otto/);
    assert.doesNotMatch(search('walrus'), /Otto/);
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

  it('renders a result of the first release, which names no layout', () => {
    const older = history.exchange('The walrus is called Otto. He is old. He eats clams.', 'Noted.');
    const newer = history.exchange('Where is he?', 'In the pool.');
    const quotes = [
      { message: newer, part: 1, start: 0, end: 12 },
      { message: older, part: 0, start: 38, end: 52 },
      { message: older, part: 0, start: 0, end: 26 },
    ];
    assert.equal(
      resultText(history.conversation, { call: 't', text: '', quotes }),
      '2026-01-05:\n[11 user] The walrus is called Otto. … He eats clams.\n[12 you] In the pool.',
    );
  });

  it('renders a new result the same after it was stored and read', () => {
    history.exchange('The walrus is called Otto.');
    recordTrim(history);
    const message = history.ask('What is he called?');
    const reply = history.answer(message, [{ type: 'tool_use', id: 't', name: 'recall', input: {} }]);
    const results = [{ call: 't', text: '', ...recalled(history.conversation, 'walrus') }];
    history.add({ type: 'tool-results', message, reply, results });
    const read = history.entries.map((entry) => v.parse(entrySchema, JSON.parse(JSON.stringify(entry))));
    assert.equal(resultText(new Conversation(read), read.at(-1).results[0]), search('walrus'));
  });

  it('goes from old to new, with a date wherever the day changes', () => {
    history = new History();
    const dates = ['', '2026-02-01', '2026-02-01', '2026-03-09'];
    const quotes = dates.map((date, day) => ({
      message: sayOn(date, `Day ${day}`),
      part: 0,
      start: 0,
      end: 5,
    }));
    assert.equal(
      recallText(history.conversation, { quotes: quotes.reverse(), layout: 'dated' }),
      '2026-01-05:\n[1 user] Day 0\n2026-02-01:\n[2 user] Day 1\n[3 user] Day 2\n2026-03-09:\n[4 user] Day 3',
    );
  });

  it('prefers what was said on the date that the query names', () => {
    sayOn('2026-02-01', 'The walrus ate clams.');
    sayOn('2026-02-20', 'The walrus ate krill.');
    sayOn('2026-03-09', 'The walrus ate squid.');
    recordTrim(history);
    const wanted = {
      '': /squid/,
      'in February': /krill/,
      'on 1 February 2026': /clams/,
      '2026-02-01': /clams/,
    };
    for (const [when, food] of Object.entries(wanted)) assert.match(search(`walrus ${when}`, 50), food, when);
  });

  it('gives the best of each phrasing, however many passages match another', () => {
    addFiller(history, 200, 3);
    history.exchange('The walrus is called Otto.');
    recordTrim(history);
    const text = search('slow parser cache queue worker | | seal | walrus', 600);
    assert.match(text, /Otto/);
    assert.match(text, /parser/);
  });

  it('quotes lines that follow each other as they were written', () => {
    const list = Array.from(
      { length: 20 },
      (_, step) => `- Feed walrus number ${step} at the usual time.`,
    ).join('\n');
    history.exchange(`Steps:\n${list}`);
    recordTrim(history);
    assert.ok(search('walrus').includes(list));
  });

  it('finds what a later trim has put before the cut', () => {
    recordTrim(history);
    history.exchange('The walrus is called Otto.');
    assert.equal(search('walrus'), 'Nothing found.');
    recordTrim(history);
    assert.match(search('walrus'), /Otto/);
  });

  it('does not search the brief of a handoff', () => {
    history = new History();
    history.add({ type: 'handoff', text: 'The walrus is called Otto.', from: 'earlier' });
    addFiller(history, 2);
    recordTrim(history);
    assert.equal(search('walrus'), 'Nothing found.');
  });

  it('fills 4,000 bytes at most, and takes any query as text', () => {
    addFiller(history, 50, 2);
    recordTrim(history);
    const bytes = utf8Length(search('parser queue cache', 100_000));
    assert.ok(bytes > 3700 && bytes <= 4000, `${bytes} bytes`);
    for (const query of ['', '(*[', '|||', 'zz\\zz', 'z'.repeat(1_000_000)])
      assert.equal(search(query), 'Nothing found.');
  });
});
