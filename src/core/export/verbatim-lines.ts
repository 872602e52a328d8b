/** Reads an export's `verbatim` list: the exact lines of entries that parsing would respell. */

/** Finds a line by its value, so an entry that was edited in the file does not get its old text back. */
export function verbatimLines(list: unknown): (value: unknown) => string | undefined {
  const lines = new Map<string, string>();
  for (const line of Array.isArray(list) ? list : []) {
    if (typeof line !== 'string' || line.includes('\n')) continue;
    try {
      lines.set(JSON.stringify(JSON.parse(line)), line);
    } catch {
      // The entry itself is still in the file.
    }
  }
  return (value) => (lines.size > 0 ? lines.get(JSON.stringify(value)) : undefined);
}
