/** Large files of each shape, made by repeating the fixtures. */
import { createHash } from 'node:crypto';
import { zipSync } from 'fflate';
import { toolFixture } from '../../support/import-fuzz.mjs';

const SIZE = 100 * 1024 * 1024;

/** About 3 KB. The turtle makes the engine store the text at two bytes a character, which is the worse case. */
function output(index) {
  const line = (row) =>
    `const "é${createHash('md5').update(`${index} ${row}`).digest('hex')}" = sort(menu, ${row});`;
  return `🐢 ${Array.from({ length: 50 }, (_, row) => line(row)).join('\n')}`;
}

function repeated(make, separator) {
  const pieces = [];
  for (let size = 0; size < SIZE; size += Buffer.byteLength(pieces.at(-1))) pieces.push(make(pieces.length));
  return pieces.join(separator);
}

const json = (name) => JSON.parse(toolFixture(name));
const grown = (text, index) => text.replace('sort(); sort();', JSON.stringify(output(index)).slice(1, -1));
const members = (list) => JSON.stringify(list).slice(1, -1);
const each = (text, separator = ',') => repeated((index) => grown(text, index), separator);

function chatGpt() {
  const chat = members(json('chatgpt.json'));
  return `[${repeated((index) => grown(chat, index).replace('"c1"', `"c${index}"`), ',')}]`;
}

function claudeCode() {
  const log = toolFixture('claude-code.jsonl').replace('"parentUuid":null', '"parentUuid":"earlier"');
  return repeated(
    (index) =>
      grown(log, index)
        .replace(/((?:uuid|Uuid|"id)":"\w+)/g, `$1-${index}`)
        .replace(/(use_id":"\w+)/g, `$1-${index}`),
    '',
  );
}

function plainList(count, content) {
  const message = (_, index) => ({ role: index % 2 ? 'assistant' : 'user', content: content(index) });
  return JSON.stringify(Array.from({ length: count }, message));
}

export const FILES = {
  'Claude Code': claudeCode,
  'Copilot Chat': () => `{"requests":[${each(members(json('copilot-export.json').requests))}]}`,
  ChatGPT: chatGpt,
  'ChatGPT, zipped': () => zipSync({ 'conversations.json': Buffer.from(chatGpt()) }, { level: 1 }),
  Cline: () => `[${each(members(json('cline.json')))}]`,
  Codex: () => each(toolFixture('codex.jsonl'), ''),
  SpecStory: () =>
    each(
      toolFixture('specstory.md')
        .replace('```ts', '')
        .replaceAll(/10:0\dZ/g, '10:00Z'),
      '',
    ),
  aider: () =>
    repeated(
      (index) =>
        toolFixture('aider.md').replace('It sorts', output(index)).replaceAll('slow?', `slow ${index}?`),
      '',
    ),
  'Plain list': () => plainList(30_000, output),
  'Plain list, 200,000 messages': () =>
    plainList(200_000, (index) => `Message ${index} `.padEnd(492, 'sort ')),
};
