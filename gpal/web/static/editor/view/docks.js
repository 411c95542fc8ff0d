// Keeps messages on screen however the page is scrolled, and the text clear of them.
//
// The inbox sticks to the top of the screen and the dock to its foot. The page's scroll padding
// follows their heights, so the browser keeps the caret out from under them too.

const GAP_PX = 8;

export class Docks {
  #page = null; // the element that scrolls
  #heights = new Map();

  /** `onGrowth` is called when a message has come and may have covered something. */
  constructor({ inbox, dock, messages }, onGrowth) {
    Object.assign(this, { inbox, dock, messages });
    const sizes = new ResizeObserver((entries) => {
      const grew = ({ target }) => target.offsetHeight > (this.#heights.get(target) ?? 0);
      this.#pad();
      if (entries.some(grew)) onGrowth();
      for (const { target } of entries) this.#heights.set(target, target.offsetHeight);
    });
    for (const node of [inbox, messages]) sizes.observe(node);
    // The inbox scrolls when it is full, and shows what came last.
    new MutationObserver((records) => {
      const added = records.flatMap(({ addedNodes }) => [...addedNodes]);
      const card = added.findLast((node) => node.isConnected)?.closest?.(".card, .save");
      if (card) inbox.scrollTop = card.offsetTop;
    }).observe(inbox, { childList: true, subtree: true });
  }

  /** Scroll as little as will show all of `nodes`. Where they do not fit, the last ones win. */
  reveal(...nodes) {
    this.#pad();
    for (const node of nodes) node.scrollIntoView({ block: "nearest" });
  }

  #pad() {
    const { inbox, dock, messages } = this;
    this.#page = inbox.closest("[data-testid=stMain]") ?? this.#page;
    if (!this.#page) return;
    const top = parseFloat(getComputedStyle(inbox).top) + inbox.offsetHeight + GAP_PX;
    const bottom = (dock.offsetHeight || messages.offsetHeight) + GAP_PX;
    this.#page.style.scrollPaddingBlock = top ? `${top}px ${bottom}px` : "";
  }
}
