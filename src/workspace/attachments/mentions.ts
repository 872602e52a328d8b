/** The `@` forms: which are on offer, and the snapshot that each gives. */
import { stat } from 'node:fs/promises';
import type { CodeSymbol, EditorFiles } from '../../chat/ports/editor-files';
import type { Attached, Mention } from '../../chat/ports/workspace';
import { excerptAttachment, selectionIn } from '../../core/prompt/selection';
import { maskSecrets } from '../../core/secrets/secrets';
import { plural, utf8Length } from '../../core/text';
import { admit, confine, listNames, nameOf, openScope, placeOf, type Scope } from '../files/scope';
import { fit, readStart } from '../files/text-blocks';
import { describeChanges } from '../git/diff';
import { STAGED as IN_INDEX, UNCOMMITTED } from '../git/patches';
import { passOver, Refusal } from '../refusal';
import { snapshotOf, textAttachment } from './attach-file';
import { DIFF, type IndexedName, PROBLEMS, rankMentions, STAGED, TERMINAL } from './completion';
import { describeProblems } from './problems';
import { terminalAttachment } from './terminal';

const SYMBOL_QUERY = /^[\p{L}_$][\p{L}\p{N}_$]{2,}$/u;
const MOST_SYMBOLS = 6;
/** How long a language server may take. A list of files must not wait for one that is still starting. */
const PATIENCE_MS = { besideFiles: 150, alone: 800, chosen: 5000 };
/** For a definition whose end no language server tells. */
const GUESSED_LINES = 40;
const MAX_SOURCE_BYTES = 4 * 1024 * 1024;
const MOST_FILES_READ = 200;

export async function completeMention(
  editor: EditorFiles,
  query: string,
  listing: Promise<IndexedName[]>,
): Promise<Mention[]> {
  const [scope, files] = await Promise.all([openScope(editor), listing]);
  const lower = query.toLowerCase();
  const patienceMs = files.some(({ plain }) => plain.includes(lower))
    ? PATIENCE_MS.besideFiles
    : PATIENCE_MS.alone;
  const found = SYMBOL_QUERY.test(query) ? await editor.symbols(query, patienceMs) : [];
  const hasGit = editor.isTrusted() && scope.folders.length > 0;
  const listed = new Set(found.length > 0 ? files.map(({ name }) => name) : []);
  const symbols = found
    .filter(({ name }) => name.toLowerCase().includes(lower) && !/[\s#]/.test(name))
    .sort((one, other) => one.name.length - other.name.length)
    .flatMap(({ name, kind, path }) => {
      const file = nameIn(scope, path);
      return file && listed.has(file) ? { value: `${file}#${name}`, detail: kind } : [];
    });
  return rankMentions(query, {
    keywords: [PROBLEMS, TERMINAL, ...(hasGit ? [DIFF, STAGED] : [])],
    files,
    open: editor.openPaths().flatMap((path) => nameIn(scope, path) ?? []),
    symbols: [...new Map(symbols.map((each) => [each.value, each])).values()].slice(0, MOST_SYMBOLS),
  });
}

function nameIn(scope: Scope, absolutePath: string): string | undefined {
  const place = placeOf(scope, absolutePath);
  return place && nameOf(place);
}

export async function attachMention(editor: EditorFiles, value: string, maxBytes: number): Promise<Attached> {
  const scope = await openScope(editor);
  switch (value) {
    case PROBLEMS.value:
      return textAttachment('@problems', fit(await describeProblems(scope), maxBytes));
    case TERMINAL.value:
      return terminalAttachment('command', await editor.terminalText('command'), maxBytes);
    case DIFF.value:
    case STAGED.value:
      return textAttachment(
        `@${value}`,
        fit(
          await describeChanges(scope, maxBytes, { span: value === STAGED.value ? IN_INDEX : UNCOMMITTED }),
          maxBytes,
        ),
      );
  }
  if (value.endsWith('/')) return attachFolder(scope, value, maxBytes);
  const [, path, symbol] = /^(.+)#([^#/]+)$/.exec(value) ?? [];
  if (path && symbol && !(await confine(scope, value).catch(passOver)))
    return attachSymbol(scope, path, symbol, maxBytes);
  return snapshotOf(scope, await admit(scope, value), maxBytes);
}

/** The names of its files, and then the text of as many as fit whole. The user has not seen them, so they are masked. */
async function attachFolder(scope: Scope, folder: string, maxBytes: number): Promise<Attached> {
  const inside = (await listNames(scope)).filter((name) => name.startsWith(folder));
  const names: string[] = [];
  const texts: string[] = [];
  let room = maxBytes - utf8Length(inside.join('\n')) - 100;
  for (const name of inside.slice(0, MOST_FILES_READ)) {
    const file = await admit(scope, name).catch(passOver);
    if (!file) continue;
    names.push(name);
    const isSmall = ((await stat(file.realPath).catch(passOver))?.size ?? Infinity) <= room;
    const start = isSmall ? await readStart(scope, file, room, maskSecrets).catch(passOver) : undefined;
    if (!start || start.cut) continue;
    const text = `\n\n==> ${name} <==\n${start.text}`;
    if (utf8Length(text) > room) continue;
    texts.push(text);
    room -= utf8Length(text);
  }
  if (names.length === 0) throw new Refusal(`${folder} has no files that the model may see.`);
  const more =
    inside.length > MOST_FILES_READ ? `\nand ${plural(inside.length - MOST_FILES_READ, 'more file')}` : '';
  const heading = `Its files are listed, and the text of ${texts.length} follows.`;
  return textAttachment(folder, fit(`${heading}\n${names.join('\n')}${more}${texts.join('')}`, maxBytes));
}

async function attachSymbol(scope: Scope, path: string, name: string, maxBytes: number): Promise<Attached> {
  const file = await admit(scope, path);
  const isIt = (symbol: CodeSymbol): boolean =>
    symbol.name === name && nameIn(scope, symbol.path) === file.name;
  const symbol = (await scope.editor.symbols(name, PATIENCE_MS.chosen)).find(isIt);
  if (!symbol) throw new Refusal(`The editor no longer finds ${name} in ${path}.`);
  const [first, end] = (await scope.editor.extentOf(symbol)) ?? [
    symbol.line,
    symbol.line + GUESSED_LINES - 1,
  ];
  const { text: whole } = await readStart(scope, file, MAX_SOURCE_BYTES);
  const all = whole.split('\n');
  const lines = all.slice(first - 1, end);
  const last = first + lines.length - 1;
  const start = all.slice(0, first - 1).reduce((sum, line) => sum + line.length + 1, 0);
  const selection = selectionIn(whole, [{ start, end: start + lines.join('\n').length }]);
  const label = `${file.name}:${first}${last > first ? `-${last}` : ''}`;
  return { kind: 'attachment', attachment: excerptAttachment(label, selection, maxBytes) };
}
