/** The size of a conversation as restart advice counts it, kept up to date one exchange at a time. */
import { type Exchange, isFinished, replyText } from './exchange';

/** How far the conversation had come. A handoff and its carried pins do not count. */
export interface Progress {
  /** Finished exchanges, without those asked alone. */
  readonly exchanges: number;
  /** Characters of those exchanges' messages, attached text and replies. */
  readonly characters: number;
}

export class ProgressCounter {
  private readonly counted = new Map<Exchange, number>();
  private characters = 0;

  recount(exchange: Exchange): Progress {
    const before = this.counted.get(exchange);
    const now = isFinished(exchange) && !exchange.message.alone ? charactersOf(exchange) : undefined;
    if (now === undefined) this.counted.delete(exchange);
    else this.counted.set(exchange, now);
    this.characters += (now ?? 0) - (before ?? 0);
    return { exchanges: this.counted.size, characters: this.characters };
  }
}

function charactersOf(exchange: Exchange): number {
  const { text, attachments } = exchange.message;
  const attached = attachments.reduce((sum, each) => sum + (each.kind === 'text' ? each.text.length : 0), 0);
  return text.length + attached + replyText(exchange).length;
}
