/** Masking a patch by what its whole file shows: a few lines of a key or of a table do not tell what they are. */
import { MASK } from './placeholders';
import { maskSecrets } from './secrets';

const HUNK_HEADER = /^(@@ [^@]* @@) ?(.*)/;

/**
 * `versions` are the file before and after. If the patch alone shows every secret in it, they stay, so that
 * the user is asked about them as in any other attachment.
 */
export function maskPatch(patch: string, versions: string[]): string {
  const maskedLines = maskedLinesOf(versions);
  if (maskedLines.size === 0) return patch;
  const masked = patch.replace(/.+/g, (line) => {
    const [, range, heading] = HUNK_HEADER.exec(line) ?? [];
    // Git quotes the start of an earlier line there.
    if (range && heading)
      return [...maskedLines.keys()].some((each) => each.startsWith(heading)) ? range : line;
    const content = maskedLines.get(line.slice(1));
    return content === undefined ? (maskedLines.get(line) ?? line) : line.charAt(0) + content;
  });
  const maskedAlone = maskSecrets(patch);
  return maskSecrets(masked) === maskedAlone ? patch : masked;
}

/** From each line that holds a secret to its masked form. */
function maskedLinesOf(versions: string[]): Map<string, string> {
  const maskedLines = new Map<string, string>();
  for (const text of versions) {
    const masked = maskSecrets(text).split('\n');
    for (const [index, line] of text.split('\n').entries()) {
      const form = masked[index] ?? MASK;
      if (form !== line) maskedLines.set(line, (maskedLines.get(line) ?? form) === form ? form : MASK);
    }
  }
  return maskedLines;
}
