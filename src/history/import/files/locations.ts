/** Comparing the folders that other tools record, as paths or URIs and in any platform's spelling. */

/** Whether `location` is `folder`, or lies inside it. */
export function isWithin(location: string, folder: string): boolean {
  return location !== '' && comparable(location).startsWith(comparable(folder));
}

/** With forward slashes, and one at the end. Windows paths ignore case. */
function comparable(location: string): string {
  const [, host = '', uriPath] = /^(?:file:\/\/([^/]*)|[a-z][\w+.-]+:\/\/[^/]*)(\/.*)$/i.exec(location) ?? [];
  const plain = uriPath === undefined ? location : `${host && `//${host}`}${decoded(uriPath)}`;
  const isWindows = /^(?:\/?[a-z]:|\\\\|\/\/)/i.test(plain);
  const slashed = isWindows
    ? plain
        .replaceAll('\\', '/')
        .replace(/^\/(?=[a-z]:)/i, '')
        .toLowerCase()
    : plain;
  return `${slashed.normalize().replace(/\/$/, '')}/`;
}

function decoded(uriPath: string): string {
  try {
    return decodeURIComponent(uriPath);
  } catch {
    return uriPath;
  }
}
