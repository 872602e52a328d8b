/** The text that the benchmark stores and streams. */
import { fillerChat } from '../memory/planted.mjs';

const REPLY_BYTES = 20_000;
const CODE_BLOCKS = 22;
const DELTAS = 1000;
const DELTAS_A_SECOND = 200;
const LAST_WORD = 'Finis';

const CODE = {
  ts: (n) => `export async function load${n}(path: string): Promise<Row[]> {
  const text = await readFile(path, 'utf8');
  // Blank lines carry no row.
  const lines = text.split('\\n').filter((line) => line.trim() !== '');
  if (lines.length > ${n + 100}) throw new Error('Too many rows');
  return lines.map((line, index) => ({ index, cells: line.split(',') }));
}`,
  python: (n) => `def total_${n}(rows, limit=${n + 10}):
    """Adds up the amounts that are under the limit."""
    total = 0
    for row in rows:
        if row["amount"] < limit and not row.get("void"):
            total += row["amount"]
    return {"total": total, "count": len(rows)}`,
  bash: (n) => `for file in data/part-${n}/*.csv; do
  # The first line is the header.
  count=$(tail -n +2 "$file" | wc -l)
  if [ "$count" -gt ${n} ]; then
    echo "$file has $count rows" >> report.txt
  fi
done`,
};

function codeBlock(number) {
  const [language, code] = Object.entries(CODE)[number % Object.keys(CODE).length];
  return `\`\`\`${language}\n${code(number)}\n\`\`\``;
}

/** About 1,500 bytes an exchange: a short question, and two paragraphs around a block of code. */
export function storedExchanges(count) {
  const pairs = fillerChat(7, count * 2);
  return Array.from({ length: count }, (_, index) => {
    const [[question, opening], [, closing]] = pairs.slice(index * 2, index * 2 + 2);
    return { question, answer: [opening, codeBlock(index), closing].join('\n\n') };
  });
}

function longMarkdown() {
  const ending = `\n\n${LAST_WORD}`;
  const prose = fillerChat(3, CODE_BLOCKS * 4)
    .map(([, answer]) => answer)
    .join(' ');
  const sectionBytes = Math.floor((REPLY_BYTES - ending.length) / CODE_BLOCKS);
  const sections = Array.from({ length: CODE_BLOCKS }, (_, index) => {
    const list = `- Check **each row** with \`validate${index}\`\n- Keep the *order* of the file`;
    const head = `\n\n## Step ${index + 1}\n\n${list}\n\n${codeBlock(index)}\n\n`;
    return (head + prose.slice(index * sectionBytes)).slice(0, sectionBytes);
  });
  return sections.join('').padEnd(REPLY_BYTES - ending.length, '.') + ending;
}

/** For the stand-in. Its last word lies within the last delta. */
export const LONG_REPLY = {
  text: longMarkdown(),
  chunk: REPLY_BYTES / DELTAS,
  delayMs: 1000 / DELTAS_A_SECOND,
  thinking: false,
};

export const LONG_REPLY_END = LAST_WORD;

/** Three minutes of 50 deltas a second. */
export const ENDLESS_REPLY = { text: LONG_REPLY.text.repeat(4), chunk: 8, delayMs: 20 };
