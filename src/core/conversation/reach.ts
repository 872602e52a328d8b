/** Which other conversations one can look up, and what it has quoted from them. */
import type { Settings } from '../settings';
import type { EntryOf, Quote } from './entries';
import type { Exchange } from './exchange';

/** The `to` of a reach that opens every conversation of the workspace. */
export const WHOLE_WORKSPACE = '';

/** As much of another conversation as this one quotes. */
export interface QuotedSource {
  /** As it was when it was first quoted, so that renaming it changes no earlier turn. */
  title: string;
  exchange(id: string): Exchange | undefined;
  /** The text of one of its days. */
  day(id: string): string | undefined;
  milestones: readonly { entry: EntryOf<'milestone'> }[];
}

export class Reach {
  /** The conversations that it came from, nearest first. */
  trail: string[] = [];
  /** What the user has opened with `@chat` and `@history`, by `to`. */
  readonly attached = new Map<string, EntryOf<'reach'>>();
  /** The messages that it quotes, by conversation, and when it first did. */
  readonly quoted = new Map<string, { since: number; messages: Set<string> }>();
  /** When each quote of another conversation was stored. */
  readonly quotedAt = new WeakMap<Quote, number>();

  addOrigin({ from, lookup, earlier = [] }: EntryOf<'handoff' | 'forked-from'>): void {
    this.trail = lookup ? [from, ...earlier] : [];
  }

  addAttachment(entry: EntryOf<'reach'>): void {
    if (entry.on) this.attached.set(entry.to, entry);
    else this.attached.delete(entry.to);
    if (entry.on && entry.to !== WHOLE_WORKSPACE) this.quotedFrom(entry.to, entry.at);
    this.addQuotes(entry.quotes, entry.at);
  }

  addQuotes(quotes: readonly Quote[], at: number): void {
    for (const quote of quotes) {
      if (!quote.conversation) continue;
      this.quotedFrom(quote.conversation, at).messages.add(quote.message);
      this.quotedAt.set(quote, at);
    }
  }

  isWholeWorkspace(scope: Settings['memory.scope']): boolean {
    return scope === 'workspace' || this.attached.has(WHOLE_WORKSPACE);
  }

  /** Those that are open by name. */
  named(scope: Settings['memory.scope']): string[] {
    const attached = [...this.attached.keys()].filter((id) => id !== WHOLE_WORKSPACE);
    return [...new Set([...(scope === 'conversation' ? [] : this.trail), ...attached])];
  }

  includes(id: string, scope: Settings['memory.scope']): boolean {
    return this.isWholeWorkspace(scope) || this.named(scope).includes(id);
  }

  /** The fields with which a conversation that begins from this one can look it up. */
  get onward(): { lookup: true; earlier: string[] } {
    return { lookup: true, earlier: this.trail };
  }

  private quotedFrom(id: string, at: number): { messages: Set<string> } {
    const known = this.quoted.get(id) ?? { since: at, messages: new Set() };
    this.quoted.set(id, known);
    return known;
  }
}
