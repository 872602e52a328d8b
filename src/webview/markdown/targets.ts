/** Recognises what a click may open: a web address, or something that looks like a workspace file. */

export interface FileTarget {
  path: string;
  line?: number;
}

const LONGEST_PATH = 300;

/** Ends a path: `:12`, `:12:5`, `:12-20`, `#L12` or `#L12-L20`. */
const POSITION = /(?::|#L)(\d{1,9})(?:[:-]L?\d{1,9})?$/;
const PATH_CHARACTERS = /^(?:[a-z]:[\\/])?[\p{L}\p{M}\p{N}_.@+~$()[\]/\\-]+$/iu;
const EXTENSION = /\.([a-z][a-z\d]{0,9})$/i;
const HOST = /^(?:www\.|[^/]*\.(?:com|org|net|io|dev)(?:\/|$))/i;

/** Without a folder, `user.name` and `main.py` differ only in how they end. */
const FILE_EXTENSIONS = new Set(
  `c cc cjs cpp cs css csv dart go h hpp html ini java js json jsx kt lua md mjs php py rb rs scss sh sql
   svelte swift toml ts tsx txt vue xml yaml yml`.split(/\s+/),
);
const BARE_NAME =
  /(?:^|[\\/])(?:(?:Make|GNUmake|Docker|Container|Gem|Rake|Proc|Just|Jenkins|Vagrant|Pod|Brew|Caddy)file|makefile|justfile|LICENSE|README|CHANGELOG|CODEOWNERS|\.(?:\w+ignore|\w+rc|gitattributes|editorconfig))$/;
const NOT_FILES = /^(?:(?:res|response|req|request|express|r)\.json|(?:Node|Next|Vue|Three|Chart)\.js)$/;

export function isWebAddress(address: string): boolean {
  return /^(?:https?:\/\/|mailto:)/i.test(address);
}

function splitPosition(text: string): FileTarget {
  const position = POSITION.exec(text);
  return position ? { path: text.slice(0, position.index), line: Number(position[1]) } : { path: text };
}

/** The file that a piece of inline code names, if it names one. */
export function pathInCode(text: string): FileTarget | undefined {
  if (text.length > LONGEST_PATH) return undefined;
  const target = splitPosition(text);
  const { path } = target;
  const extension = EXTENSION.exec(path)?.[1]?.toLowerCase();
  // Only a line number tells a path with spaces from a command.
  const packed = target.line === undefined ? path : path.replace(/(?<=[^\s:=]) (?=[\p{L}\p{N}(])/gu, '');
  if (!PATH_CHARACTERS.test(packed) || HOST.test(path) || isNetworkPath(path)) return undefined;
  if (BARE_NAME.test(path) && (target.line !== undefined || /[\\/]/.test(path))) return target;
  if (!extension) return undefined;
  if (/[\\/]/.test(path)) return target;
  return FILE_EXTENSIONS.has(extension) && /^[^.()[\]][^()[\]]*$/.test(path) && !NOT_FILES.test(path)
    ? target
    : undefined;
}

/** The file that a link's address names. Its author meant a link, so a name needs no extension. */
export function pathInLink(address: string): FileTarget | undefined {
  if (address.length > LONGEST_PATH * 3) return undefined;
  const target = splitPosition(decodeAddress(address));
  const hasScheme = target.path.replace(/^[a-z]:[\\/]/i, '').includes(':');
  const path = target.path.split('#', 1)[0];
  return !path || hasScheme || isNetworkPath(path) || HOST.test(path) ? undefined : { ...target, path };
}

function isNetworkPath(path: string): boolean {
  return /^[\\/]{2}/.test(path);
}

function decodeAddress(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** Prose cut into plain text and paths. Here a path needs a folder or a line, to tell it from a product's name. */
export function splitAtPaths(prose: string): (string | { text: string; target: FileTarget })[] {
  if (!/\/|:\d/.test(prose)) return [prose];
  const pieces: ReturnType<typeof splitAtPaths> = [];
  let taken = 0;
  for (const { 0: word, index } of prose.matchAll(/(?:[^\s"'“”‘’(),;]|(?<=\/)\([\w.-]+\)(?=\/))+/g)) {
    const isHtmlAttribute = prose[index - 2] === '=';
    if (word.length > LONGEST_PATH || isHtmlAttribute || !/\/|:\d/.test(word)) continue;
    const text = word.replace(/[.:!?]+$/, '');
    const target = pathInCode(text);
    if (!target) continue;
    pieces.push(prose.slice(taken, index), { text, target });
    taken = index + text.length;
  }
  return [...pieces, prose.slice(taken)];
}
