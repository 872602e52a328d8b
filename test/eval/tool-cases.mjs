/** Messages that each need one tool, asked on Monday 2026-03-09. The cases and their checks are model-written. */

export const FILES = {
  'README.md': '# Shop\n\nA smal web shop.\n',
  'package.json': '{ "name": "shop", "version": "1.2.0" }\n',
  'src/config.js': 'export const PORT = 3000;\nexport const RETRIES = 2;\n',
  'src/cart.js':
    'export function total(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n',
};

const recalls = (words) => ({ tool: 'recall', isUsable: ({ query }) => words.test(query) });
const covers = (day) => ({
  tool: 'timeline',
  isUsable: ({ from, to, path }) => (!from || from <= day) && (!to || day <= to) && (!path || path === '.'),
});
const reads = (file) => ({ tool: 'read_file', isUsable: ({ path }) => path.endsWith(file) });
const edits = (file, wanted) => ({
  tool: 'propose_edit',
  isUsable: ({ path, old_text: oldText, new_text: newText }) =>
    path.endsWith(file) && (FILES[file] ?? '').replace(oldText, () => newText).includes(wanted),
});

/** Tune the tools' descriptions on the first half only. */
export const TOOL_CASES = {
  tuning: {
    'Which database did we choose in our earlier conversation?': recalls(/database/i),
    'What did I tell you before about the refund policy?': recalls(/refund/i),
    'What did I work on yesterday?': covers('2026-03-08'),
    'Give me a day-by-day overview of last week.': covers('2026-03-04'),
    'What does src/cart.js do?': reads('src/cart.js'),
    'Show me the contents of README.md.': reads('README.md'),
    'In src/config.js, change "PORT = 3000" to "PORT = 8080".': edits('src/config.js', 'const PORT = 8080;'),
    'Create a file notes.txt that says "Ship on Friday".': edits('notes.txt', 'Ship on Friday'),
  },
  'held-out': {
    'We discussed a caching bug in another chat. What was the cause?': recalls(/cach/i),
    'Remind me what we decided about the logo.': recalls(/logo/i),
    'What did we get done on 2026-03-05?': covers('2026-03-05'),
    'Write my stand-up notes for the last three days.': covers('2026-03-07'),
    'Which version is in package.json?': reads('package.json'),
    'Open src/config.js and tell me the port.': reads('src/config.js'),
    'Fix the typo in README.md: "smal" should be "small".': edits('README.md', 'A small web shop.'),
    'Replace "RETRIES = 2" with "RETRIES = 5" in src/config.js.': edits(
      'src/config.js',
      'const RETRIES = 5;',
    ),
  },
};
