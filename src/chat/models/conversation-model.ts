/**
 * Where one conversation's text goes: to the server and model that the user chose for it, else to those that
 * last answered it. Only a conversation with neither follows the settings.
 */
import type { Conversation } from '../../core/conversation/conversation';
import type { Entry, EntryOf, Unstamped } from '../../core/conversation/entries';
import { serverId, type Target, targetId, targetOf, UNKNOWN_SERVER } from '../../core/endpoint';
import type { Settings } from '../../core/settings';
import type { Recorder } from '../recording/recorder';
import type { Connections } from './connections';
import type { Remembered } from './remembered';

/** An entry that names a model and its server. The first release named no server. */
type ModelMark = EntryOf<'model' | 'reply' | 'brief-request'>;
type ModelEntry = Unstamped<EntryOf<'model'>>;

export class ConversationModel {
  private lastDefault: Target;
  private lastScan: { conversation: Conversation; length: number; marks: ModelMark[] } | undefined;

  constructor(
    private readonly recorder: Recorder,
    private readonly settings: () => Settings,
    private readonly connections: Connections,
  ) {
    this.lastDefault = targetOf(settings());
  }

  get target(): Target {
    return this.own ?? targetOf(this.settings());
  }

  /** False while it follows the settings. */
  get isOwn(): boolean {
    return this.own !== undefined;
  }

  /** What a conversation that begins from this one needs, to go on with the same server and model. */
  get inherited(): ModelEntry[] {
    const { own } = this;
    const [mark] = this.marks;
    if (!own || !mark) return [];
    return [
      own.endpoint === UNKNOWN_SERVER
        ? { type: 'model', model: mark.model, server: mark.server ?? '' }
        : entryFor(own),
    ];
  }

  choose(target: Target): Promise<void> {
    return this.recorder.record(entryFor(target));
  }

  /**
   * Editing `cairn.model` by hand changes the open conversations that used that model. A change of server never
   * does: it may have been made in another window, for another conversation.
   */
  async followSettings(): Promise<void> {
    const before = this.lastDefault;
    const now = (this.lastDefault = targetOf(this.settings()));
    const { own } = this;
    if (!own || targetId(own) !== targetId(before) || this.connections.isChanging) return;
    if (now.model !== before.model && serverId(now.endpoint) === serverId(before.endpoint))
      await this.choose(now);
  }

  private get own(): Target | undefined {
    return ownTarget(this.recorder.conversation, this.settings(), this.connections.remembered, this.marks);
  }

  private get marks(): ModelMark[] {
    const { conversation } = this.recorder;
    const { length } = conversation.entries;
    if (this.lastScan?.conversation !== conversation || this.lastScan.length !== length)
      this.lastScan = { conversation, length, marks: marksOf(conversation) };
    return this.lastScan.marks;
  }
}

/** Undefined if the conversation follows the settings. */
export function ownTarget(
  conversation: Conversation,
  settings: Settings,
  remembered: Remembered,
  marks = marksOf(conversation),
): Target | undefined {
  const known = [targetOf(settings).endpoint, ...remembered.endpoints()];
  for (const { server, model } of marks) {
    const id = server || remembered.firstServer();
    const endpoint = known.find((each) => serverId(each) === id);
    if (endpoint) return { endpoint, model };
  }
  // The user imported it, from a server that was never connected here, in order to go on with it here.
  const left = marks.find(({ at }) => at > conversation.arrivedAt);
  return left && { endpoint: UNKNOWN_SERVER, model: left.model };
}

/** The user's choice, and the last answer if that came after it. */
function marksOf(conversation: Conversation): ModelMark[] {
  const choice = conversation.model?.model ? conversation.model : undefined;
  const { entries } = conversation;
  // An import may have brought a million entries, none of which Cairn sent.
  const first = entries.findIndex(
    (entry) => entry.type === 'brief-request' || (entry.type === 'reply' && entry.bytes > 0),
  );
  for (let index = entries.length - 1; first >= 0 && index >= first && entries[index] !== choice; index--) {
    const answer = answerIn(entries[index], conversation);
    if (!answer) continue;
    if (!choice) return [answer];
    // A reply that was under way at the choice, or was copied in after it, does not stand in for it.
    return (conversation.entry('message' in answer ? answer.message : answer.id)?.at ?? 0) > choice.at
      ? [choice, answer]
      : [choice];
  }
  return choice ? [choice] : [];
}

/** The request that this entry shows to have been answered. Those that other tools sent have no size. */
function answerIn(entry: Entry | undefined, conversation: Conversation): ModelMark | undefined {
  if (entry?.type === 'brief-request') return entry;
  if (entry?.type !== 'fragment' && entry?.type !== 'reply-end') return undefined;
  if (entry.type === 'reply-end' && entry.outcome.kind !== 'done' && entry.blocks.length === 0)
    return undefined;
  const start = conversation.entry(entry.reply);
  return start?.type === 'reply' && start.bytes > 0 ? start : undefined;
}

function entryFor({ endpoint, model }: Target): ModelEntry {
  return { type: 'model', model, server: serverId(endpoint) };
}
