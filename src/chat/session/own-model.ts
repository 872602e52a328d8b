/** Saves a choice of server and model: for one conversation, or for new ones too. */
import { type Target, targetId, targetOf } from '../../core/endpoint';
import type { Session } from './session';
import { defaultOwner, type ModelOwner } from '../models/model-owner';
import type { SettingsAccess } from '../models/change-settings';
import type { Connections } from '../models/connections';

/** With `isDefault`, the choice also goes into the settings, and the `others` that are open keep what they have. */
export function sessionOwner(
  session: Session,
  others: () => Session[],
  { editor, connections }: { editor: SettingsAccess; connections: Connections },
  isDefault: boolean,
): ModelOwner {
  async function saveAsDefault(target: Target): Promise<string | undefined> {
    const earlier = targetOf(editor.settings());
    const wasConnected = !!(await connections.server(earlier.endpoint));
    const problem = await defaultOwner(editor, connections).choose(target);
    if (problem) return problem;
    const hasMoved = wasConnected && targetId(earlier) !== targetId(target);
    for (const { model } of others().filter((each) => each !== session)) {
      await model.followSettings();
      if (hasMoved && !model.isOwn) await model.choose(earlier);
    }
    // Its first reply may be under way, and would tie it to the model that it leaves.
    if (session.model.isOwn || session.isWorking) await session.model.choose(target);
    return undefined;
  }

  async function saveAsOwn(target: Target): Promise<undefined> {
    await connections.remembered.remember(target);
    await session.model.choose(target);
  }

  return {
    current: () => session.model.target,
    async choose(target) {
      const problem = await connections.changing(() => (isDefault ? saveAsDefault : saveAsOwn)(target));
      if (!problem) await session.refreshModelAndProject();
      return problem;
    },
  };
}
