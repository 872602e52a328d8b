/** Changes settings together, and checks that the new values are the ones in force. */
import type { Settings } from '../../core/settings';
import type { Editor } from '../ports/editor';

export type SettingsAccess = Pick<Editor, 'settings' | 'updateSettings'>;

/** If one change does not take effect, all are undone, and the reason is given. */
export async function changeSettings(
  editor: SettingsAccess,
  wanted: Partial<Settings>,
): Promise<string | undefined> {
  const before = editor.settings();
  const written: (keyof Settings)[] = [];
  let problem: string | undefined;
  for (const name of Object.keys(wanted) as (keyof Settings)[]) {
    // Read anew, since one setting can change how the next is read.
    if (editor.settings()[name] === wanted[name]) continue;
    try {
      await editor.updateSettings({ [name]: wanted[name] });
    } catch (error) {
      problem = `cairn.${name} could not be saved: ${messageOf(error)}`;
      break;
    }
    written.push(name);
    if (editor.settings()[name] !== wanted[name]) {
      problem = `Another settings file overrides cairn.${name}. Remove it from the Remote or Workspace settings, then try again.`;
      break;
    }
  }
  if (!problem) return undefined;
  for (const name of written) {
    await editor.updateSettings({ [name]: before[name] }).catch(() => {
      problem += ` cairn.${name} could not be set back to ${JSON.stringify(before[name])}.`;
    });
  }
  return problem;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
