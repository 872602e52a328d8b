/** What the editor offers for the next message: the active file, which goes unless dropped, and a failed command. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Attachment, TextAttachment } from '../../core/conversation/entries';
import { isInContext } from '../../core/conversation/exchange';
import { maskSecrets } from '../../core/secrets/secrets';
import { fingerprint } from '../../core/fingerprint';
import { excerptAttachment, type Selection } from '../../core/prompt/selection';
import { cutToBytes } from '../../core/text';
import type { RequestInputsReader } from '../models/request-inputs';
import type { DroppedFile } from '../ports/store';
import type { ActiveFile, Workspace } from '../ports/workspace';

const MAX_TEXT_BYTES = 12_000;

export class Offers {
  private file: ActiveFile | undefined;
  private attachment: TextAttachment | undefined;
  private looks = 0;
  private joined: { own: Attachment[]; offered: Attachment; all: Attachment[] } | undefined;

  constructor(
    private readonly workspace: Pick<Workspace, 'activeFile' | 'failedCommand'>,
    private readonly inputs: RequestInputsReader,
    private readonly conversation: () => Conversation,
    /** It holds until another file is active, or other text is selected. */
    private readonly dropped: DroppedFile,
    private readonly changed: () => void,
  ) {}

  get failedCommand(): string | undefined {
    return this.workspace.failedCommand();
  }

  /** Looks at the editor again. Before a send, the file's right to go is checked anew too. */
  async refresh({ isSending = false } = {}): Promise<void> {
    const look = ++this.looks;
    const { settings, tools } = this.inputs.current();
    const file = settings['context.editor']
      ? await this.workspace.activeFile({ recheck: isSending })
      : undefined;
    if (look !== this.looks && !isSending) return;
    const [name, selection] = file ? marksOf(file) : [];
    const dropped = this.dropped.get();
    const isOther = file && dropped && (name !== dropped[0] || (selection && selection !== dropped[1]));
    if (isOther) this.dropped.set(undefined);
    const attachment = file && attachmentFor(file, tools.length > 0, this.inputs.attachmentMaxBytes);
    this.file = file;
    if (attachment?.name === this.attachment?.name && attachment?.text === this.attachment?.text && !isOther)
      return;
    this.attachment = attachment;
    this.changed();
  }

  drop(): void {
    this.dropped.set(this.file && marksOf(this.file));
    this.changed();
  }

  /** What the chip shows. There is none for what the user has attached already, in `own`. */
  shown(
    own: Attachment[],
  ): { attachment: TextAttachment; isKnown: boolean; isNameOnly: boolean } | undefined {
    const { attachment } = this;
    if (!attachment || this.dropped.get() || own.some(({ name }) => name === attachment.name))
      return undefined;
    const last = lastOffered(this.conversation(), attachment.name);
    // What the user attached by hand lacks the heading.
    const isKnown =
      last?.name === attachment.name &&
      [attachment.text, masked(attachment)].some(
        (text) => text === last.text || text.replace(/^.*\n/, '') === last.text,
      );
    return { attachment, isKnown, isNameOnly: !attachment.text.trim().includes('\n') };
  }

  /** The attachments that go with a message. The list stays the same object while nothing changes. */
  addTo(own: Attachment[]): Attachment[] {
    const { attachment: offered, isKnown } = this.shown(own) ?? {};
    if (!offered || isKnown) return own;
    if (this.joined?.own !== own || this.joined.offered !== offered)
      this.joined = { own, offered, all: [...own, offered] };
    return this.joined.all;
  }
}

function marksOf({ name, selection }: ActiveFile): string[] {
  return [name, ...(selection ? [selection.text] : [])].map(fingerprint);
}

const maskedTexts = new WeakMap<TextAttachment, string>();

function masked(attachment: TextAttachment): string {
  const text = maskedTexts.get(attachment) ?? maskSecrets(attachment.masked ?? attachment.text);
  maskedTexts.set(attachment, text);
  return text;
}

export function isOffered(attachment: Attachment): attachment is TextAttachment {
  return attachment.kind === 'text' && attachment.offered === true;
}

/** The newest one that the next request still holds. The lines `name` count too, if the user attached them. */
function lastOffered(conversation: Conversation, name: string): TextAttachment | undefined {
  const counts = (each: Attachment): each is TextAttachment =>
    each.kind === 'text' && (each.offered === true || (each.name === name && /:[\d-]+$/.test(name)));
  const hasOne = ({ attachments }: { attachments: Attachment[] }): boolean => attachments.some(counts);
  const exchange = conversation.exchanges.findLast((each) => isInContext(each) && hasOne(each.message));
  const sent =
    exchange && exchange.turn > conversation.cutOf(conversation.trim) ? exchange.message : undefined;
  return (conversation.queue.findLast(hasOne) ?? sent)?.attachments.find(counts);
}

function attachmentFor(file: ActiveFile, hasTools: boolean, roomBytes: number): TextAttachment {
  const { name, selection, visible } = file;
  const offer = (label: string, heading: string, part: Selection, maxBytes: number): TextAttachment => ({
    ...excerptAttachment(label, part, maxBytes, `[${heading}]\n`),
    offered: true,
  });
  if (selection)
    return offer(`${name}:${selection.lines}`, "Selected in the user's editor.", selection, roomBytes);
  const heading = `Open in the user's editor, with lines ${visible.lines} in view.`;
  if (hasTools) return offer(name, `${heading} Its text is not attached.`, { text: '' }, 0);
  const maxBytes = Math.min(roomBytes, MAX_TEXT_BYTES);
  const whole = file.text();
  return cutToBytes(whole, maxBytes) === whole
    ? offer(name, `${heading} This is the whole file.`, { text: whole }, maxBytes)
    : offer(name, `${heading} These are those lines.`, visible.read(), maxBytes);
}
