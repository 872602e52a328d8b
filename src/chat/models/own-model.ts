/** A conversation's own model. Without one, it follows `cairn.model`. */
import type { Conversation } from '../../core/conversation/conversation';
import type { EntryOf, Unstamped } from '../../core/conversation/entries';
import { fingerprint } from '../../core/prompt/fingerprint';
import type { Settings } from '../../core/settings';
import type { Session } from '../session/session';
import type { SettingsAccess } from './change-settings';

type Choice = Unstamped<EntryOf<'model'>>;

export function withOwnModel(settings: Settings, conversation: Conversation): Settings {
  const model = ownModel(conversation, settings);
  return model ? { ...settings, model } : settings;
}

/** What a conversation that begins from this one needs, to go on with the same model. */
export function inheritedModel({ model: choice }: Conversation): Choice[] {
  return choice?.model ? [{ type: 'model', model: choice.model, server: choice.server }] : [];
}

/**
 * The settings as Select Model sees and changes them for one session. With `isDefault`, the choice also goes
 * into `cairn.model`, and the `others` that are open keep the model that they have.
 */
export function modelSettingsOf(
  session: Session,
  others: () => Session[],
  editor: SettingsAccess,
  isDefault: boolean,
): SettingsAccess {
  return {
    settings: session.inputs.settings,
    updateSettings: async ({ model = '' }) => {
      const settings = editor.settings();
      if (!isDefault) return session.recorder.record(choiceOf(model, settings));
      for (const other of others()) {
        if (other !== session && !ownModel(other.conversation, settings))
          await other.recorder.record(choiceOf(settings.model, settings));
      }
      await editor.updateSettings({ model });
      if (ownModel(session.conversation, settings)) await session.recorder.record(choiceOf('', settings));
    },
  };
}

/** A model's id means nothing to another server. */
function ownModel({ model: choice }: Conversation, { baseUrl }: Settings): string {
  return choice?.server === fingerprint(baseUrl) ? choice.model : '';
}

/** The address itself would go into exports. */
function choiceOf(model: string, { baseUrl }: Settings): Choice {
  return { type: 'model', model, server: fingerprint(baseUrl) };
}
