/**
 * Keeps an element at one height on the screen until the reader scrolls. One jump is not enough: pictures load late, and a
 * long list guesses the heights of its items until they come near the screen.
 */
export class ScrollAnchor {
  #held?: { element: Element; top: number };
  /** Where this last left the window. Any other position is the reader's doing. */
  #left = 0;
  readonly #root: HTMLElement;

  /** `root` holds everything whose growth may move the element. */
  constructor(root: HTMLElement) {
    this.#root = root;
    new ResizeObserver(() => this.#restore()).observe(root);
    addEventListener('scroll', () => scrollY !== this.#left && this.release());
    // What the reader opens or shuts may move things.
    root.addEventListener('click', () => this.release(), { capture: true });
  }

  /** `top` is in pixels from the top of the window. */
  hold(element: Element, top: number): void {
    this.#held = { element, top };
    // The browser's own anchoring would look like the reader's scrolling.
    this.#root.style.overflowAnchor = 'none';
    this.#restore();
  }

  release(): void {
    this.#held = undefined;
    this.#root.style.overflowAnchor = '';
  }

  #restore(): void {
    if (!this.#held?.element.checkVisibility()) return;
    scrollBy(0, this.#held.element.getBoundingClientRect().top - this.#held.top);
    this.#left = scrollY;
  }
}
