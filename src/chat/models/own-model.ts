/** A conversation's own server and model. Without them, it follows the settings. */
import type { Conversation } from '../../core/conversation/conversation';
import type { EntryOf, Unstamped } from '../../core/conversation/entries';
import { endpointOf, serverId, settingsFor, type Target, targetOf } from '../../core/endpoint';
import type { Settings } from '../../core/settings';
import type { Session } from '../session/session';
import { changeSettings, type SettingsAccess } from './change-settings';
import type { Connections } from './connections';
import type { Remembered } from './remembered';

type Choice = Unstamped<EntryOf<'model'>>;

/** Whose model a command chooses. */
export interface ModelOwner {
  current(): Target;
  /** Gives the reason if nothing was changed. */
  choose(target: Target): Promise<string | undefined>;
}

const FOLLOW_SETTINGS: Choice = { type: 'model', model: '', server: '' };

export function withOwnModel(
  settings: Settings,
  conversation: Conversation,
  remembered: Remembered,
): Settings {
  const own = ownTarget(conversation, settings, remembered);
  return own ? { ...settings, ...settingsFor(own.endpoint), model: own.model } : settings;
}

/** What a conversation that begins from this one needs, to go on with the same model. */
export function inheritedModel({ model: choice }: Conversation): Choice[] {
  return choice?.model ? [{ type: 'model', model: choice.model, server: choice.server }] : [];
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

/** With `isDefault`, the choice also goes into the settings, and the `others` that are open keep what they have. */
export function sessionOwner(
  session: Session,
  others: () => Session[],
  { editor, connections }: { editor: SettingsAccess; connections: Connections },
  isDefault: boolean,
): ModelOwner {
  const hasOwn = ({ conversation }: Session): boolean =>
    !!ownTarget(conversation, editor.settings(), connections.remembered);

  async function saveAsDefault(target: Target): Promise<string | undefined> {
    const earlier = targetOf(editor.settings());
    const keepers = others().filter((each) => each !== session && !hasOwn(each));
    if (await connections.server(earlier.endpoint))
      for (const { recorder } of keepers) await recorder.record(choiceOf(earlier));
    const problem = await defaultOwner(editor, connections).choose(target);
    if (!problem && session.conversation.model?.model) await session.recorder.record(FOLLOW_SETTINGS);
    return problem;
  }

  async function saveAsOwn(target: Target): Promise<undefined> {
    await connections.remembered.remember(target);
    await session.recorder.record(choiceOf(target));
  }

  return {
    current: () => session.inputs.target,
    async choose(target) {
      const problem = await connections.changing(() => (isDefault ? saveAsDefault : saveAsOwn)(target));
      if (!problem) await session.refreshModelAndProject();
      return problem;
    },
  };
}

/** Undefined also if the server has been forgotten, or is another machine's: a model's id means nothing elsewhere. */
function ownTarget(
  { model: choice }: Conversation,
  settings: Settings,
  remembered: Remembered,
): Target | undefined {
  if (!choice?.model) return undefined;
  const endpoint = [endpointOf(settings), ...remembered.connections().map((each) => each.endpoint)].find(
    (each) => serverId(each) === choice.server,
  );
  return endpoint && { endpoint, model: choice.model };
}

function choiceOf({ endpoint, model }: Target): Choice {
  return { type: 'model', model, server: serverId(endpoint) };
}
