/** Real chats as cases: the first two thirds, and the terms in them that the last third uses again. */
import { readFileSync } from 'node:fs';

const FEWEST_EXCHANGES = 9;

/** Its own definition, and not the policy's, so that the policy does not mark its own work. */
const TOKEN = /\w+(?:[./-]\w+)*/g;
const TERM_SHAPES = [/[a-z][A-Z]/, /[A-Za-z\d]_[A-Za-z\d]/, /\w\/\w/, /\w\w\.[A-Za-z]/, /\d[\d.]*\d/];

export function termsIn(text) {
  return new Set((text.match(TOKEN) ?? []).filter((token) => TERM_SHAPES.some((shape) => shape.test(token))));
}

/** The chats of nine or more exchanges, each as pairs of a message and its reply. */
export function readChats(file) {
  const lines = readFileSync(file, 'utf8').split('\n');
  return lines
    .flatMap((line, index) => (line.trim() ? [pairsOf(line, `${file}, line ${index + 1}`)] : []))
    .filter((pairs) => pairs.length >= FEWEST_EXCHANGES);
}

function pairsOf(line, place) {
  let turns;
  try {
    ({ turns } = JSON.parse(line));
  } catch (error) {
    throw new Error(`${place} is not a JSON object: ${error.message}`);
  }
  if (!Array.isArray(turns) || turns.some((turn) => typeof turn?.text !== 'string')) {
    throw new Error(`${place} needs "turns", a list of { role, text }.`);
  }
  return turns.flatMap(({ role, text }, index) => {
    const next = turns[index + 1];
    return role === 'user' ? [[text, next?.role === 'assistant' ? next.text : '']] : [];
  });
}

export function reusedTermsCase(chat) {
  const split = Math.floor((chat.length * 2) / 3);
  const pairs = chat.slice(0, split);
  const later = termsIn(chat.slice(split).flat().join('\n'));
  return { pairs, wanted: [...termsIn(pairs.flat().join('\n'))].filter((term) => later.has(term)) };
}
