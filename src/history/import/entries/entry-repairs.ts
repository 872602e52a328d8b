/** Mends what the schema allows and the API would refuse, in an export that was edited or damaged. */
import type { Attachment, Entry, EntryOf } from '../../../core/conversation/entries';
import { isBlank } from '../../../core/text';
import { notImported } from '../content';
import { readImage } from '../files/image';
import type { RepairLog } from '../report';
import { ToolCalls, WaitingCalls } from './tool-calls';

const EMPTY_MESSAGE = '[This message is empty.]';
/** The date goes to the model and is not in the transcript, so it may be nothing else. */
const DATE = /^(?:\d{4}-\d\d-\d\d)?$/;

/** Takes the entries of one conversation, in order. A sound entry comes back unchanged. */
export class EntryRepairs {
  private readonly calls: ToolCalls;
  private readonly waitingByReply = new Map<string, WaitingCalls>();

  constructor(
    idPrefix: string,
    private readonly report: RepairLog,
  ) {
    this.calls = new ToolCalls(idPrefix, report);
  }

  repaired(entry: Entry, place: string): Entry {
    if (entry.type === 'reply-end') return this.replyEnd(entry, place);
    if (entry.type === 'tool-results') return this.toolResults(entry);
    if (entry.type === 'sent' && !DATE.test(entry.date)) {
      this.report.add('date', place);
      return { ...entry, date: '' };
    }
    if (entry.type === 'message' && isBlank(entry.text) && entry.attachments.length === 0) {
      this.report.add('emptyEntry', place);
      return { ...entry, text: EMPTY_MESSAGE };
    }
    if (!('attachments' in entry)) return entry;
    return { ...entry, attachments: entry.attachments.map((each) => this.attachment(each, place)) };
  }

  private replyEnd(entry: EntryOf<'reply-end'>, place: string): Entry {
    const waiting = new WaitingCalls();
    const blocks = entry.blocks.map((block) => {
      if (block.type !== 'tool_use') return block;
      const call = this.calls.repaired(block, place);
      waiting.add(block.id, call.id);
      this.waitingByReply.set(entry.reply, waiting);
      return call;
    });
    return { ...entry, blocks };
  }

  private toolResults(entry: EntryOf<'tool-results'>): Entry {
    const waiting = this.waitingByReply.get(entry.reply);
    const results = entry.results.map((each) => ({ ...each, call: waiting?.answer(each.call) ?? each.call }));
    return { ...entry, results };
  }

  private attachment(given: Attachment, place: string): Attachment {
    if (given.kind !== 'image') return given;
    const image = readImage(given.data);
    if (!image) {
      this.report.add('encodedData', place);
      return { kind: 'text', name: given.name, text: notImported(given.data) };
    }
    // A photo that is shown turned has its sides the other way round in its header.
    const hasItsSize = image.width * image.height === given.width * given.height;
    if (hasItsSize && image.mediaType === given.mediaType) return { ...given, data: image.data };
    this.report.add('imageType', place);
    return { ...image, name: given.name };
  }
}
