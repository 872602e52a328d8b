/**
 * A transcript as entries whose ids stay the same when the tool's file grows. The id of a reply's end, and of
 * its results, includes their size: a reply that has grown gets a new end, which takes the place of the old.
 */
import type { Block, Entry, ToolResult, Unstamped } from '../../../core/conversation/entries';
import { RECORDS_MARK } from '../../../core/recall/shared';
import { excerpt } from '../../../core/text';
import type { TransferRecord } from '../../../core/export/record';
import { NO_RESULT, sizeOfBlocks, sizeOfResults } from '../../../core/export/reply-size';
import { drained } from '../drained';
import { joined, OPENING_MESSAGE, outcomeAfter, stamped } from './entry-writer';
import type { ImportOptions } from '../report';
import type { Transcript, TranscriptRound } from '../transcript';

const MAX_TITLE_LENGTH = 200;
/** Enough of a message to tell it from others. Those that start alike are numbered. */
const KEY_LENGTH = 2000;

/** Empties the transcript. */
export function transcriptRecord(
  source: string,
  key: string,
  transcript: Transcript,
  { now, modifiedAt = now, digest }: ImportOptions,
): TransferRecord {
  const id = digest(`${source}\n${key}`).slice(0, 32);
  const uses = new Map<string, number>();
  const idFor = (name: string): string => {
    const base = digest(`${id}\n${name}`).slice(0, 20);
    const first = joined(base, 0);
    const count = uses.get(first) ?? 0;
    uses.set(first, count + 1);
    return count === 0 ? first : joined(base, count);
  };
  const entries: Entry[] = [{ type: 'imported', id: idFor('imported'), at: now, source }];
  let at = transcript.items.find((item) => item.at)?.at ?? Math.round(modifiedAt);
  const write = (fields: Unstamped, entryId: string): void => void entries.push(stamped(fields, entryId, at));

  const title = excerpt(transcript.title || standInTitle(transcript), MAX_TITLE_LENGTH);
  for (const item of drained(transcript.items)) {
    at = item.at ?? at;
    if (item.type === 'note') {
      write({ type: 'note', text: item.text }, idFor(`note ${item.text.slice(0, KEY_LENGTH)}`));
      continue;
    }
    const message = idFor(`message ${item.key || item.text.slice(0, KEY_LENGTH)}`);
    write({ type: 'message', text: item.text, attachments: item.attachments }, message);
    write({ type: 'sent', message, date: '', applied: [] }, joined(message, 'sent'));
    for (const round of item.rounds) {
      at = round.at ?? at;
      const reply = idFor(`reply ${message} ${round.key}`);
      const { blocks, results } = withCallIds(round, reply);
      const outcome = outcomeAfter(results.length);
      write({ type: 'reply', message, model: round.model, prefix: '', bytes: 0 }, reply);
      write(
        { type: 'reply-end', message, reply, outcome, blocks },
        joined(reply, 'end', sizeOfBlocks(blocks)),
      );
      if (results.length === 0) continue;
      write(
        { type: 'tool-results', message, reply, results },
        joined(reply, 'results', sizeOfResults(results)),
      );
    }
  }
  if (title) write({ type: 'title', text: title }, `${id}-title-${idFor(`title ${title}`)}`);
  return { id, entries };
}

/** The tool's own call ids may be missing, repeated, or longer than the 40 characters that OpenAI takes. */
function withCallIds(round: TranscriptRound, reply: string): { blocks: Block[]; results: ToolResult[] } {
  const results: ToolResult[] = [];
  const blocks = round.blocks.map((block) => {
    if (block.type !== 'tool_use') return block;
    const call = joined('call', reply, results.length);
    const { text: given, isError } = round.results?.get(block) ?? { text: NO_RESULT, isError: true };
    // Or text that the user has erased would return this way.
    const text = given.includes(RECORDS_MARK) ? "[Cairn's own records are not imported.]" : given;
    results.push(isError ? { call, text, isError } : { call, text });
    return { type: block.type, id: call, name: block.name, input: block.input };
  });
  return { blocks, results: results.slice() };
}

/** A chat that a command began would otherwise be named after the message that stands in for the command. */
function standInTitle({ items }: Transcript): string {
  const first = items.findIndex((item) => item.type === 'exchange');
  return items[first]?.text === OPENING_MESSAGE ? (items[first - 1]?.text ?? '') : '';
}
