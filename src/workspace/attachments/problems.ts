/** `@problems`: the editor's diagnostics for the files that the model may see, errors first. */
import type { Diagnostic } from '../../chat/ports/editor-files';
import { excerpt } from '../../core/text';
import { nameOf, placeOf, type Scope } from '../files/scope';

const SEVERITIES: Diagnostic['severity'][] = ['error', 'warning', 'info'];
const MAX_MESSAGE_LENGTH = 1000;

export async function describeProblems(scope: Scope): Promise<string> {
  const rank = ({ severity }: Diagnostic): number => SEVERITIES.indexOf(severity);
  const problems = scope.editor.problems().toSorted((one, other) => rank(one) - rank(other));
  const names = new Map<string, string>();
  for (const path of new Set(problems.map((problem) => problem.path))) {
    const place = placeOf(scope, path);
    if (!place || (await place.folder.objection(place.path))) continue;
    names.set(path, nameOf(place));
  }
  const lines = problems.flatMap(({ path, line, severity, message, source }) => {
    const name = names.get(path);
    if (name === undefined) return [];
    return `${name}:${line}: ${severity}: ${excerpt(message, MAX_MESSAGE_LENGTH)}${source && ` (${source})`}`;
  });
  return lines.join('\n') || 'The editor reports no problems in the workspace.';
}
