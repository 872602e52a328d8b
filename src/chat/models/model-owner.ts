/** Where a choice of server and model is saved. */
import { serverId, settingsFor, type Target, targetOf } from '../../core/endpoint';
import { changeSettings, type SettingsAccess } from './change-settings';
import type { Connections } from './connections';

/** Whose model a command chooses. */
export interface ModelOwner {
  current(): Target;
  /** Gives the reason if nothing was changed. */
  choose(target: Target): Promise<string | undefined>;
}

/** The model of new conversations. The server that is left stays in the picker. */
export function defaultOwner(editor: SettingsAccess, connections: Connections): ModelOwner {
  return {
    current: () => targetOf(editor.settings()),
    async choose(target) {
      const earlier = targetOf(editor.settings());
      const isSameServer = serverId(earlier.endpoint) === serverId(target.endpoint);
      if (!isSameServer && (await connections.server(earlier.endpoint)))
        await connections.remembered.remember(earlier);
      const problem = await changeSettings(editor, {
        ...(!isSameServer && settingsFor(target.endpoint)),
        model: target.model,
      });
      if (!problem) await connections.remembered.remember(target);
      return problem;
    },
  };
}
