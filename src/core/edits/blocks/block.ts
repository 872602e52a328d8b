/** Telling what a reply's fenced block is: a diff, the code of a file that it names, shell commands or other code. */
import { shellFamilyOf } from '../../terminal/shells';
import type { Edit } from '../edit';
import { filledLines, splitLines, withoutBlankEdges } from '../lines';
import { findOmission } from '../omission';
import { type EditRefusal, refuse } from '../refusal';
import { looksLikeDiff, readDiff } from './unified-diff';

export type CodeBlock =
  | { kind: 'diff'; edits: Edit[] }
  /** `editForFileBlock` turns it into an edit. */
  | { kind: 'file'; path: string; code: string }
  | { kind: 'refused'; isDiff: boolean; path?: string; refusal: EditRefusal }
  | { kind: 'shell'; language: string }
  /** `omission` is a line that stands for code that was left out. */
  | { kind: 'code'; omission?: string };

const DIFF_LANGUAGE = /^(?:diff|patch|udiff)(?:$|-)/;
const NAMED_PATH = /\b(?:title|file|filename|filepath|path|name)=(?:"([^"]+)"|'([^']+)'|([^\s}]+))/i;
const HEADING =
  /^\s*(?:\/\/|#|--|;|%|\{?\/\*|<!--)\s*((?:file|filename|filepath|path):\s*)?(.+?)\s*(?:\*\/\}?|-->)?\s*$/i;
const MAX_HEADING_LENGTH = 300;
const REMARK = /\s+\((?:new(?: file)?|updated|modified|changed)\)$|:$/i;
const PATH = /^(?:[A-Za-z]:)?[\p{L}\p{N}_.@$+~()[\]/\\-]+$/u;
const FILE_NAME = /(?:\.[A-Za-z][\w-]*|(?:^|\/)(?:Makefile|Dockerfile|Gemfile|Rakefile|Procfile|Justfile))$/;
/** These look like the name of a file, and almost never are. */
const PRODUCT =
  /^(?:Node|Next|Nuxt|Vue|React|Express|Three|D3|Chart)\.js$|^(?:ASP)?\.NET$|\.(?:com|org|net|io)$/;
/** Without a folder, "console.log" and "user.name" must not pass for files. */
const USUAL_EXTENSION =
  /^\.|^[^.]+$|\.(?:[cm]?[jt]sx?|jsonc?|pyi?|rb|go|rs|java|kts?|swift|[ch](?:pp)?|cc|cs|php|lua|dart|scala|exs?|hs|r|pl|zig|(?:ba|z)?sh|ps1|bat|sql|html?|s?css|less|vue|svelte|xml|ya?ml|toml|ini|cfg|conf|env|properties|gradle|tf|proto|graphql|mdx?|txt|mod)$/i;

/** `info` is what follows the opening fence. Paths are as the model wrote them: the caller must check them. */
export function readBlock(info: string, code: string): CodeBlock {
  const language = /^[^\s:{]*/.exec(info.trim())?.[0].toLowerCase() ?? '';
  const lines = filledLines(splitLines(code));
  const infoPath = pathInInfo(info.trim());
  const heading = pathInHeading(lines[0] ?? '');
  const hasHeading = heading !== undefined && (!infoPath || infoPath === heading);
  const path = infoPath ?? heading;
  const body = hasHeading ? lines.slice(1) : lines;

  const isPatchFile = /\.(?:diff|patch)$/.test(path ?? '');
  if (!isPatchFile && (DIFF_LANGUAGE.test(language) || looksLikeDiff(body))) {
    // A first line such as " // a.js" or "-- a.sql" belongs to the diff.
    const edits = /^[- ]/.test(lines[0] ?? '') ? readDiff(lines, infoPath) : readDiff(body, path);
    return Array.isArray(edits)
      ? { kind: 'diff', edits }
      : { kind: 'refused', isDiff: true, path, refusal: edits };
  }
  // Above commands, "# package.json" or "# ~/project" says what they are about.
  const isScript =
    infoPath !== undefined || /\.(?:(?:ba|z)?sh|fish|ps1|bat|cmd)$|(?:^|\/)\.env/.test(path ?? '');
  if (shellFamilyOf(language) && !isScript) return { kind: 'shell', language };
  if (path === undefined) return { kind: 'code', omission: findOmission(lines, language) };

  const second = body.map(pathInHeading).find((other) => other?.includes('/'));
  const detail = findOmission(body, path);
  const content = withoutBlankEdges(body);
  if (detail)
    return { kind: 'refused', isDiff: false, path, refusal: refuse(path, { reason: 'omits-code', detail }) };
  if (content.length === 0 || (hasHeading && second && second !== path)) {
    return { kind: 'refused', isDiff: false, path, refusal: refuse(path, { reason: 'no-context' }) };
  }
  return { kind: 'file', path, code: `${content.join('\n')}\n` };
}

function pathInInfo(info: string): string | undefined {
  const named = NAMED_PATH.exec(info)?.slice(1).join('');
  if (named) return FILE_NAME.test(named) || (PATH.test(named) && named.includes('/')) ? named : undefined;
  // A first word such as "Dockerfile" is a language.
  return info.split(/[\s:]+/).find((word, index) => isPath(word) && (index > 0 || /[./]/.test(word)));
}

function pathInHeading(line: string): string | undefined {
  if (line.length > MAX_HEADING_LENGTH) return undefined;
  const [, label, text] = HEADING.exec(line) ?? [];
  const name = text?.replace(REMARK, '');
  if (!name) return undefined;
  return isPath(name) || (label && (FILE_NAME.test(name) || PATH.test(name))) ? name : undefined;
}

function isPath(word: string): boolean {
  if (!PATH.test(word) || !FILE_NAME.test(word) || word.startsWith('...')) return false;
  return /[/\\]/.test(word) || (USUAL_EXTENSION.test(word) && !PRODUCT.test(word));
}
