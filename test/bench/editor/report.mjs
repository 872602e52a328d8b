/** The goals, and the tables that set the samples against them. */
const number = (value, digits = 0) =>
  value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });

const ms = (value) => `${number(value)} ms`;
const bytes = (value) => `${number(value)} B`;
const kilobytes = (value) => `${number(value / 1e3, 1)} KB`;
const megabytes = (value) => `${number(value / 1e6, 1)} MB`;

/** `limit` takes the median of the first subject, which is the one that the others are compared with. */
const atMost = (most, format) => ({ text: `at most ${format(most)}`, limit: () => most });
const times = (factor, base) => ({ text: `${factor} times ${base}`, limit: (first) => first * factor });
const FLOOR_PLUS_30 = { text: 'the floor plus 30 ms', limit: (floor) => floor + 30 };
const HEAP_GOAL = atMost(10e6, megabytes);
const STATE_GOAL = atMost(200e3, kilobytes);

/** Rows of `[field, title, format, goal]`, by trial. */
const FIGURES = {
  package: [['vsix', '.vsix', kilobytes, atMost(2.5e6, kilobytes)]],
  open: [
    ['script', 'Script files loaded to open the panel', kilobytes, atMost(200e3, kilobytes)],
    ['activation', 'Activation', ms, FLOOR_PLUS_30],
    ['box', 'Open until the box takes keys', ms, times(1.3, 'the floor')],
    ['usable', 'Open until the panel is drawn', ms, times(1.5, 'the floor')],
    ['toPage', 'Of that: until the editor begins the page', ms],
    ['toScript', 'Of that: fetching and running the script', ms],
    ['toPaint', 'Of that: drawing and painting', ms],
    ['pageHeap', 'Page heap added by the open panel', megabytes, HEAP_GOAL],
    ['hostMemory', 'Extension host memory added by the open panel', megabytes],
  ],
  reply: [
    ['request', 'Request for "hello"', bytes, { ...atMost(6000, bytes), only: '0' }],
    ['pace', 'The reply: deltas a second, as sent', number],
    ['pageCpu', 'The reply: main-thread CPU', ms, times(2, 'the floor')],
    ['hostCpu', 'The reply: extension host CPU', ms],
    ['lag', 'The reply: last delta to last text on screen', ms, atMost(100, ms)],
    ['posted', 'The reply: posted to the webview', kilobytes, atMost(100e3, kilobytes)],
    ['journal', 'The reply: written to the journal', kilobytes, atMost(100e3, kilobytes)],
    ['stored', 'The reply: written to workspaceState', kilobytes, STATE_GOAL],
    ['pageHeap', 'Page heap added by the panel, after the reply', megabytes, HEAP_GOAL],
    ['hostMemory', 'Extension host memory added, after the reply', megabytes, atMost(54e6, megabytes)],
  ],
  browse: [
    ['usable', 'Browse History: command to rows, by conversations', ms, times(1.5, 'that at 10')],
    ['firstSearch', 'The first search, to its last hit', ms],
    ['keystroke', 'A keystroke to its hits, once warm: the median', ms, atMost(100, ms)],
    ['slowestKeystroke', 'The same: the slowest', ms],
    ['hostMemory', 'Extension host memory added while searching', megabytes],
  ],
  turn: [
    ['request', 'A short turn: the request', bytes],
    ['toRequest', 'A short turn: Enter to request', ms, times(1.5, 'that at 10')],
    ['firstToRequest', "The same, for a window's first message", ms],
    ['toScreen', 'A short turn: first byte to screen', ms, times(1.5, 'that at 10')],
    ['stored', 'A short turn: written to workspaceState', kilobytes, STATE_GOAL],
  ],
  first: [['toRequest', 'Open, type and Enter, until the request', ms, times(2, 'that at 100')]],
  beside: [['toRequest', 'Enter to request, by other replies streaming', ms, times(1.5, 'that with none')]],
};

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** `samples` maps each subject's name to its samples. Gives the titles of the goals that were missed. */
export function printFigures(trial, samples) {
  const missed = [];
  for (const [field, title, format, goal] of FIGURES[trial]) {
    console.log(`\n${title}${goal ? ` (goal: ${goal.text})` : ''}`);
    const rows = [...samples].map(([name, taken]) => ({ name, values: taken.map((each) => each[field]) }));
    const base = median(rows[0].values);
    for (const [index, { name, values }] of rows.entries()) {
      const middle = median(values);
      const isJudged = goal && index > 0 && (goal.only ?? name) === name;
      const isMet = isJudged && middle <= goal.limit(base);
      if (isJudged && !isMet) missed.push(`${title} (${name})`);
      const cells = [
        name.padStart(8),
        format(middle).padStart(12),
        `${format(Math.min(...values))} to ${format(Math.max(...values))}`.padStart(26),
        `n=${values.length}`.padStart(5),
        (index > 0 && base > 0 ? `${number(middle / base, 2)}x` : '').padStart(10),
        isJudged ? (isMet ? 'met' : 'MISSED') : '',
      ];
      console.log(cells.join('  ').trimEnd());
    }
  }
  return missed;
}
