/** Notices when a message matches a closed conversation well. The search is local, and nothing is sent. */
import { matchesWell } from '../../history/recall/rank';
import type { Store, Summary } from '../ports/store';
import type { Access } from './access';
import { type LookUp, queryOf } from './look-up';

const TYPING_PAUSE_MS = 300;

export class RelatedChat {
  /** The conversation on offer, and the time of its matching message. */
  offer: (Pick<Summary, 'id' | 'title'> & { at: number }) | undefined;

  private readonly dismissed: string[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private text = '';

  constructor(
    private readonly store: Pick<Store, 'askHistory' | 'reader'>,
    private readonly access: Pick<Access, 'mayAsk'>,
    private readonly lookUp: Pick<LookUp, 'reachable'>,
    private readonly changed: () => void,
  ) {}

  /** An emptied box changes nothing, so the offer for a message outlasts its sending. */
  typed(text: string): void {
    if (!text.trim()) return;
    this.close();
    this.text = queryOf(text);
    this.timer = setTimeout(() => void this.lookFor(), TYPING_PAUSE_MS).unref();
  }

  /** It also gets the history ready for the passages that go with a message. Never rejects. */
  async lookFor(text = this.text): Promise<void> {
    this.close();
    const query = (this.text = queryOf(text));
    const offer = await this.bestFor(query).catch(() => undefined);
    if (query !== this.text || JSON.stringify(offer) === JSON.stringify(this.offer)) return;
    this.offer = offer;
    this.changed();
  }

  /** That conversation is not offered again here. */
  dismiss(): void {
    if (this.offer) this.dismissed.push(this.store.reader.keyOf(this.offer.id));
    this.offer = undefined;
    this.changed();
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private async bestFor(query: string): Promise<RelatedChat['offer']> {
    const { own, others } = await this.lookUp.reachable();
    const open = 'only' in others ? others.only : undefined;
    const mayOffer = open && this.access.mayAsk && query !== '';
    const searched = { own, others: mayOffer ? { allBut: this.dismissed } : others };
    if (!mayOffer && open?.length === 0 && own.cut === 0) return undefined;
    const { passages, titles } = await this.store.askHistory('rank', { query, ...searched });
    const best = passages.find(matchesWell);
    if (!best || !mayOffer || best.conversation === own.name || open.includes(best.conversation))
      return undefined;
    return { id: best.conversation, title: titles.get(best.conversation) ?? '', at: best.at };
  }
}
