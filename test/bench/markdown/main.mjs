/** Times the parsing of a 10 KB table against as much prose, as it streams and all at once. */
import { advance, emptyOutline } from '../../../src/webview/markdown/outline.ts';

const LENGTH = 10_000;
const RUNS = 31;

function fill(head, piece) {
  let text = head;
  for (let index = 0; text.length < LENGTH; index++) text += piece(index);
  return text;
}

const SENTENCE = 'The **parser** reads `input.ts` once, and then hands each of its blocks to the view. ';
const PROSE = fill('', () => `${SENTENCE.repeat(4)}\n\n`);
const TABLES = {
  '4 columns': fill(
    '| Id | Name | Size | Note |\n|---|---|--:|---|\n',
    (row) => `| ${row} | \`file${row}.ts\` | ${row * 37} | read **once** at the start |\n`,
  ),
  '8 columns of numbers': fill(
    `${'| n '.repeat(8)}|\n${'|---'.repeat(8)}|\n`,
    (row) => `${`| ${row * 37} `.repeat(8)}|\n`,
  ),
};

function millisecondsToParse(text, chunkLength) {
  const start = performance.now();
  let outline = emptyOutline();
  while (outline.covered < text.length)
    outline = advance(outline, text.slice(0, outline.covered + chunkLength));
  return performance.now() - start;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

for (const [name, table] of Object.entries(TABLES)) {
  for (const chunkLength of [20, 200, Infinity]) {
    const runs = Array.from({ length: RUNS }, () =>
      [table, PROSE].map((text) => millisecondsToParse(text, chunkLength)),
    );
    const [tableTime, proseTime] = [0, 1].map((side) => median(runs.map((run) => run[side])));
    const arrival = chunkLength === Infinity ? 'at once' : `in chunks of ${chunkLength}`;
    console.log(
      `${name}, ${arrival}: ${tableTime.toFixed(1)} ms, ${(tableTime / proseTime).toFixed(1)} times prose`,
    );
  }
}
