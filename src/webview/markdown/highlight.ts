/** Syntax colours. This module, and each grammar, loads when it is first needed. */
import type { LanguageFn } from 'highlight.js';
import { createLowlight } from 'lowlight';

const lowlight = createLowlight();

export type ColouredNode = ReturnType<typeof lowlight.highlight>['children'][number];

/** Each grammar's name, the other names that a fence may give it, and its code. */
const GRAMMARS: [name: string, aliases: string[], load: () => Promise<{ default: LanguageFn }>][] = [
  ['bash', ['sh', 'zsh', 'shell', 'console'], () => import('highlight.js/lib/languages/bash')],
  ['c', ['h'], () => import('highlight.js/lib/languages/c')],
  ['cpp', ['c++', 'cc', 'hpp'], () => import('highlight.js/lib/languages/cpp')],
  ['csharp', ['cs', 'c#'], () => import('highlight.js/lib/languages/csharp')],
  ['css', ['scss', 'less'], () => import('highlight.js/lib/languages/css')],
  ['dart', [], () => import('highlight.js/lib/languages/dart')],
  ['diff', ['patch', 'udiff'], () => import('highlight.js/lib/languages/diff')],
  ['dockerfile', ['docker'], () => import('highlight.js/lib/languages/dockerfile')],
  ['go', ['golang'], () => import('highlight.js/lib/languages/go')],
  ['ini', ['toml'], () => import('highlight.js/lib/languages/ini')],
  ['java', [], () => import('highlight.js/lib/languages/java')],
  ['javascript', ['js', 'jsx', 'mjs', 'cjs'], () => import('highlight.js/lib/languages/javascript')],
  ['json', ['jsonc', 'jsonl', 'json5'], () => import('highlight.js/lib/languages/json')],
  ['kotlin', ['kt'], () => import('highlight.js/lib/languages/kotlin')],
  ['lua', [], () => import('highlight.js/lib/languages/lua')],
  ['makefile', ['make'], () => import('highlight.js/lib/languages/makefile')],
  ['markdown', ['md'], () => import('highlight.js/lib/languages/markdown')],
  ['php', [], () => import('highlight.js/lib/languages/php')],
  ['powershell', ['ps1', 'pwsh'], () => import('highlight.js/lib/languages/powershell')],
  ['python', ['py'], () => import('highlight.js/lib/languages/python')],
  ['ruby', ['rb'], () => import('highlight.js/lib/languages/ruby')],
  ['rust', ['rs'], () => import('highlight.js/lib/languages/rust')],
  ['sql', [], () => import('highlight.js/lib/languages/sql')],
  ['swift', [], () => import('highlight.js/lib/languages/swift')],
  ['typescript', ['ts', 'tsx', 'mts'], () => import('highlight.js/lib/languages/typescript')],
  ['xml', ['html', 'svg', 'vue', 'svelte'], () => import('highlight.js/lib/languages/xml')],
  ['yaml', ['yml'], () => import('highlight.js/lib/languages/yaml')],
];

/** Undefined for a language that has no grammar here. */
export async function highlight(code: string, language: string): Promise<ColouredNode[] | undefined> {
  const wanted = language.toLowerCase();
  const grammar = GRAMMARS.find(([name, aliases]) => name === wanted || aliases.includes(wanted));
  if (!grammar) return undefined;
  const [name, , load] = grammar;
  const definition = (await load()).default;
  if (!lowlight.registered(name)) lowlight.register(name, definition);
  return lowlight.highlight(name, code).children;
}
