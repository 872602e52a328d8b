/** Keeps the log at its end while the user leaves it there, and elsewhere keeps it still and loads more. */
import { effect } from '@preact/signals';
import type { Stretch } from '../../protocol/screen';
import { post } from '../host';
import { isFollowing } from '../state/reading';
import { stretch } from '../state/screen';

const AT_END_PIXELS = 4;
const LOAD_AHEAD_PIXELS = 600;

/** Where the items on screen stand. */
type ScrollPlace = { element: Element; top: number }[];

export class Scroller {
  readonly #log: HTMLElement;
  readonly #content: HTMLElement;
  readonly #sizes: ResizeObserver;
  readonly #stopEffect: () => void;
  #lastTop = 0;
  /**
   * Held still from a change of items until the next scroll. The browser's own anchoring does nothing
   * at the very top, where older items arrive, and may hold on to a long one that is still being drawn.
   */
  #anchor: ScrollPlace[number] | undefined;
  /** One page is asked for at a time: the next only when these items have been replaced. */
  #pagedFrom: Stretch | null = null;

  constructor(log: HTMLElement, content: HTMLElement) {
    this.#log = log;
    this.#content = content;
    // An observer runs after layout, so following a stream forces none.
    this.#sizes = new ResizeObserver(() => this.#settle());
    this.#sizes.observe(log);
    this.#sizes.observe(content);
    log.addEventListener('scroll', () => this.#onScroll(), { passive: true });
    log.addEventListener('click', (event) => this.#onClick(event));
    this.#stopEffect = effect(() => {
      log.classList.toggle('following', isFollowing.value);
      if (isFollowing.value) requestAnimationFrame(() => this.#settle());
    });
  }

  dispose(): void {
    this.#sizes.disconnect();
    this.#stopEffect();
  }

  place(): ScrollPlace {
    if (isFollowing.peek()) return [];
    const view = this.#log.getBoundingClientRect();
    return [...this.#content.children].flatMap((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return bottom > view.top && top < view.bottom ? [{ element, top }] : [];
    });
  }

  afterItemsChanged(place: ScrollPlace = []): void {
    this.#anchor = place.find(({ element }) => element.isConnected);
    this.#returnToAnchor();
  }

  #returnToAnchor(): void {
    if (!this.#anchor) return;
    const shift = this.#anchor.element.getBoundingClientRect().top - this.#anchor.top;
    if (Math.abs(shift) >= 1) this.#log.scrollTop += shift;
    this.#lastTop = this.#log.scrollTop;
  }

  #settle(): void {
    if (isFollowing.value || this.#log.scrollTop !== this.#lastTop) this.#anchor = undefined;
    this.#returnToAnchor();
    if (isFollowing.value) {
      this.#log.scrollTop = this.#log.scrollHeight;
      this.#lastTop = this.#log.scrollTop;
    } else if (this.#log.scrollHeight <= this.#log.clientHeight && !stretch.value?.hasNewer) {
      isFollowing.value = true;
    }
    this.#loadMore();
  }

  #onScroll(): void {
    const top = this.#log.scrollTop;
    if (top === this.#lastTop) return;
    this.#anchor = undefined;
    const isAtEnd = this.#distanceToEnd() <= AT_END_PIXELS;
    if (top < this.#lastTop && !isAtEnd) isFollowing.value = false;
    else if (top > this.#lastTop && isAtEnd && !stretch.value?.hasNewer) isFollowing.value = true;
    this.#lastTop = top;
    this.#loadMore();
  }

  /** What the user unfolds must stay under the pointer, not be pushed up by the end of the log. */
  #onClick({ target }: MouseEvent): void {
    if (!(target instanceof Element) || !target.closest('summary')) return;
    this.#anchor = undefined;
    isFollowing.value = false;
    requestAnimationFrame(() => {
      if (this.#distanceToEnd() <= AT_END_PIXELS && !stretch.value?.hasNewer) isFollowing.value = true;
    });
  }

  #distanceToEnd(): number {
    return this.#log.scrollHeight - this.#log.clientHeight - this.#log.scrollTop;
  }

  #loadMore(): void {
    const shown = stretch.value;
    if (!shown || shown === this.#pagedFrom || !this.#content.firstElementChild) return;
    // Until the user scrolls, a page is needed only to fill the view.
    const wantsOlder = shown.hasOlder && this.#log.scrollTop < (isFollowing.value ? 1 : LOAD_AHEAD_PIXELS);
    const wantsNewer = shown.hasNewer && !isFollowing.value && this.#distanceToEnd() < LOAD_AHEAD_PIXELS;
    if (!wantsOlder && !wantsNewer) return;
    this.#pagedFrom = shown;
    post({ type: 'page', to: wantsOlder ? 'older' : 'newer' });
  }
}
