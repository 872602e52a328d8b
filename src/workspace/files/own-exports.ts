/**
 * Knows the files that Export History wrote by how they begin, whatever they are called. They hold messages
 * that may since have been deleted or left out, so the model is not shown them.
 */
import { EXPORT_FORMAT } from '../../core/export/record';
import { passOver } from '../refusal';
import { asSaved, type NamedFile, type Scope } from './scope';
import { textBlocks } from './text-blocks';

const START_LENGTH = 16 * 1024;

/** A formatter may have changed the spacing, or sorted the fields. */
const JSON_START = new RegExp(
  String.raw`^\s*\{\s*(?:(?:"version":\s*\d+,\s*)?"format"\s*:\s*"${EXPORT_FORMAT}"|"conversations":\s*\[\s*\{\s*"entries":\s*\[\s*\{[^]{0,4000}?"at":\s*\d{13})`,
);
const TIME = String.raw` · \d{4}-\d\d-\d\d \d\d:\d\d`;
/** A message's heading, or a marker between rules. */
const MARKDOWN_ITEM = new RegExp(
  String.raw`^## (?:You|Assistant|Note|Handoff from an earlier conversation)${TIME}(?: · |$)|^---\n\n[*_].*${TIME}[*_]$`,
  'm',
);

export function isExportText(text: string): boolean {
  const start = text.slice(0, START_LENGTH);
  // A document may quote an export in a code block.
  const [beforeCode = ''] = start.split(/^(?:```|~~~)/m, 1);
  return JSON_START.test(start) || MARKDOWN_ITEM.test(beforeCode);
}

/** True if either the saved file or its unsaved edit is one. */
export async function isExportFile(scope: Scope, file: NamedFile): Promise<boolean> {
  for (const version of scope.unsaved.has(file.realPath) ? [scope, asSaved(scope)] : [scope]) {
    if (await beginsAsExport(version, file).catch(passOver)) return true;
  }
  return false;
}

async function beginsAsExport(scope: Scope, file: NamedFile): Promise<boolean> {
  for await (const { text } of textBlocks(scope, file)) return isExportText(text);
  return false;
}
