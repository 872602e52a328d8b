/** Where a message's text has gone. Exact copies are known by their ids. Anything else is a choice for the user. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Entry } from '../../core/conversation/entries';
import { replyText } from '../../core/conversation/exchange';
import { nameOf } from '../../disk/layout';
import type { Journals } from '../journals';
import { briefLines, type ErasureChoice, type OfferedText } from './brief-lines';
import { type Likeness, likenessTo } from './likeness';
import { type Opening, pinsFrom, readOpenings } from './openings';
import { supersededTitles, unshownTexts } from './unshown';

export interface CopiesQuestion {
  name: string;
  /** A message, a carried pin, a note in the transcript, or the brief. */
  id: string;
  drafts: { name: string; text: string; handoff?: string }[];
  /** The conversation's saved notes. */
  notes: { id: string; text: string }[];
}

/** Entries that go without a question. */
export interface ExactCopy {
  name: string;
  title: string;
  ids: string[];
  /** A fork shows it as a message of its own, so it goes only with Delete Everywhere. */
  isFork: boolean;
}

export interface MessageCopies {
  /** The conversation's own come last. */
  exact: ExactCopy[];
  /** The forks whose draft began as the message. */
  forkDrafts: string[];
  choices: ErasureChoice[];
  unread: number;
}

export async function findCopies(
  journals: Journals,
  names: string[],
  { name: own, id, drafts, notes }: CopiesQuestion,
): Promise<MessageCopies> {
  const source = (await journals.read(own))?.conversation;
  const target = source?.entry(id);
  const found: MessageCopies = { exact: [], forkDrafts: [], choices: [], unread: 0 };
  if (!source || !target) return found;
  const { openings, unread } = await readOpenings(journals, names, [id]);
  const pins = pinsFrom([id], openings);
  const linked = withSuccessors(openings);
  const likeness = likenessTo(source, [id]);
  const isLater = ({ handoff }: Opening): boolean =>
    !!handoff && handoff.at >= target.at && handoff.id !== source.handoff?.id;

  for (const opening of openings.toSorted((a, b) => Number(a.name === own) - Number(b.name === own))) {
    const { name, handoff, isMatch } = opening;
    const draft = drafts.find((each) => each.name === name);
    const isLinked = linked.has(name);
    const offers = [
      ...(isLater(opening) ? briefLines('brief', handoff?.text, likeness, isLinked, handoff?.typed) : []),
      ...(isLater(opening) ? samePins(opening, pins, source, target) : []),
      ...briefLines('drafted-brief', draft?.handoff, likeness, isLinked),
      ...(isLinked && name !== own ? briefLines('draft', draft?.text, likeness, false) : []),
    ];
    const ids = opening.pins.flatMap((pin) => (pins.has(pin.id) ? pin.id : []));
    if (!isMatch && name !== own && offers.length + ids.length === 0) continue;
    const conversation =
      name === own ? source : (await journals.read(name).catch(() => void found.unread++))?.conversation;
    const title = conversation?.title ?? '';
    if (ids.length > 0) found.exact.push({ name, title, ids, isFork: false });
    if (conversation?.entry(id)) {
      const isShown = target.type !== 'message' || !!conversation.exchange(id);
      const isFork = name !== own && isShown && !!(conversation.forkedFrom ?? source.forkedFrom);
      found.exact.push({ name, title, ids: [id, ...supersededTitles(conversation)], isFork });
      offers.push(...titleOffer(conversation, id, likeness));
    }
    for (const entry of conversation?.entries ?? [])
      if (entry.type === 'forked-to' && entry.before === id) found.forkDrafts.push(nameOf(entry.to));
    if (name === own) {
      offers.push(...unshownTexts(source, id, likeness));
      for (const note of notes.filter(({ text }) => likeness.drawsOn(text)))
        offers.push({
          kind: 'note',
          text: note.text,
          ids: [note.id],
          isLikely: likeness.restates(note.text),
        });
    }
    found.choices.push(...offers.map((offer) => ({ ...offer, name, title })));
  }
  return { ...found, unread: found.unread + unread };
}

/** Those that hold or quote the text, and all that were handed off from them. */
function withSuccessors(openings: Opening[]): Set<string> {
  const linked = new Set(openings.flatMap(({ name, isMatch }) => (isMatch ? name : [])));
  for (const earlier of linked)
    for (const { name, handoff } of openings)
      if (handoff && nameOf(handoff.from) === earlier) linked.add(name);
  return linked;
}

/** A pin that came through a conversation since cleared names an origin that is gone. */
function samePins({ pins }: Opening, known: Set<string>, source: Conversation, target: Entry): OfferedText[] {
  const exchange = source.exchange(target.id);
  const texts = ['text' in target && target.text, exchange && replyText(exchange)];
  return pins
    .filter(({ id, text }) => id !== target.id && !known.has(id) && text !== '' && texts.includes(text))
    .map(({ id, text }) => ({ kind: 'pin', text, ids: [id], isLikely: true }));
}

function titleOffer({ entries, exchanges }: Conversation, id: string, likeness: Likeness): OfferedText[] {
  const title = entries.findLast((entry) => entry.type === 'title');
  const isLikely = !!title && (exchanges.every((each) => each.id === id) || likeness.drawsOn(title.text));
  return title && isLikely ? [{ kind: 'title', text: title.text, ids: [title.id], isLikely }] : [];
}
