/** The page of settings and commands, made from the manifest. */

const code = (value) => `\`${value}\``;
const table = (heads, rows) =>
  [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function valuesOf({ enum: choices, properties, minimum, maximum }) {
  const names = choices ?? (properties && Object.keys(properties));
  if (names) return ` (${names.map(code).join(', ')})`;
  if (minimum === undefined || (minimum === 0 && maximum === undefined)) return '';
  return maximum === undefined ? ` (from ${minimum})` : ` (${minimum} to ${maximum})`;
}

export function referenceOf({ contributes: { commands, keybindings, configuration } }) {
  const listed = commands.filter(({ category }) => category);
  const titleOf = (id) => listed.find(({ command }) => command === id).title;
  const defaultOf = (value) => (typeof value === 'object' ? 'all on' : value === '' ? 'empty' : code(value));
  return `${[
    '# Settings and commands',
    '<!-- Written by "npm run docs" from package.json. -->',
    '## Commands',
    'In the palette each begins with "Cairn: ".',
    table(
      ['Command', 'Id'],
      listed.map(({ title, command }) => [title, code(command)]),
    ),
    '## Keys',
    table(
      ['Command', 'Windows and Linux', 'macOS'],
      keybindings.map(({ command, key, mac }) => [titleOf(command), code(key), code(mac)]),
    ),
    'The `ctrl+k` keys are for layouts on which Ctrl+Alt types a character. The last two work while the chat has the focus.',
    '## Settings',
    'A wrong value is replaced by its default, and a message names it. An untrusted workspace sets nothing.',
    table(
      ['Setting', 'Default', 'Meaning'],
      Object.entries(configuration.properties).map(([id, setting]) => [
        code(id),
        defaultOf(setting.default),
        setting.markdownDescription + valuesOf(setting),
      ]),
    ),
  ].join('\n\n')}\n`;
}
