/** Records milestones and restart cards. When a card is due is decided in the core. */
import type { EntryOf } from '../../core/conversation/entries';
import { isIdle, nextSuggestion, openCard, settingsToTurnOff } from '../../core/advice/advice';
import { type EditorEvent, entryForEvent } from '../../core/advice/milestones/events';
import type { Recorder } from '../recording/recorder';
import type { SettingsAccess } from '../models/change-settings';

export class Adviser {
  private isRecordingCard = false;
  private shownAt: number | undefined;

  constructor(
    private readonly editor: SettingsAccess,
    private readonly recorder: Recorder,
  ) {}

  /** When the panel was last shown, if that was after a long break and nothing has been sent since. */
  get backFromBreakAt(): number | undefined {
    const { shownAt } = this;
    return shownAt !== undefined && isIdle(this.recorder.conversation, this.editor.settings(), shownAt)
      ? shownAt
      : undefined;
  }

  async notice(event: EditorEvent): Promise<void> {
    const { conversation } = this.recorder;
    if (conversation.isEmpty) return;
    const entry = entryForEvent(conversation, event);
    if (entry) await this.recorder.record({ ...entry, ...('key' in event && { id: event.key }) });
  }

  markMilestone(label: string): Promise<void> {
    return this.recorder.record({ type: 'milestone', kind: 'marked', label: label.trim().toWellFormed() });
  }

  /** Call it only when nothing streams or waits. `shownAt` is given when the panel has just been shown. */
  async suggest(shownAt?: number): Promise<void> {
    const { conversation } = this.recorder;
    this.shownAt = shownAt ?? this.shownAt;
    const last = conversation.entries.at(-1);
    if (!last || this.isRecordingCard) return;
    const suggestion = nextSuggestion(conversation, this.editor.settings(), shownAt);
    if (!suggestion) return;
    this.isRecordingCard = true;
    // Two windows reach the same verdict on the same entries, and must record one card.
    await this.recorder.record({
      type: 'suggestion',
      id: `card-${last.at}-${conversation.adviceEvents.length}`,
      ...suggestion,
    });
    this.isRecordingCard = false;
  }

  async answer(answer: EntryOf<'answer'>['answer']): Promise<void> {
    const { editor } = this;
    const card = openCard(this.recorder.conversation);
    if (!card) return;
    await this.recorder.record({ type: 'answer', suggestion: card.id, answer });
    if (answer === 'turned-off')
      await editor.updateSettings(settingsToTurnOff(card.signal, editor.settings()));
  }
}
