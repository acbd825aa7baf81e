// A table that holds only the rows around what is on the screen, and more as it is scrolled.

import { clamp, counted, figure } from "./dom.js";

const STEP = 25;
const MOST_HELD = 150;
const MOST_PRINTED = 20_000;

export class Rolling {
  items = [];
  first = 0; // The position of the first row held.
  printing = null; // While it is printed, the position to come back to.

  constructor(scroller, drawRow, onChange) {
    Object.assign(this, { scroller, drawRow, onChange });
    this.head = scroller.querySelector("thead");
    this.body = scroller.querySelector("tbody");
    scroller.onscroll = () => this.roll();
    new ResizeObserver(() => this.roll()).observe(scroller);
    addEventListener("beforeprint", () => this.holdAll());
    addEventListener("afterprint", () => {
      const position = this.printing;
      this.printing = null;
      if (position !== null) this.show(this.items, position);
    });
  }

  get end() {
    return this.first + this.body.rows.length;
  }

  rowAt(position) {
    return this.body.rows[position - this.first];
  }

  // With that position at the top.
  show(items, wanted = 0) {
    const position = clamp(wanted, 0, items.length - 1);
    this.items = items;
    this.hold(Math.max(0, position - STEP), position + STEP);
    this.scroller.scrollTop = 0;
    if (!position) return void requestAnimationFrame(() => this.roll());
    this.scroller.scrollTop = this.rowAt(position).getBoundingClientRect().top - this.frame().top;
    this.roll();
  }

  hold(first, end) {
    this.first = first;
    this.body.replaceChildren(...this.drawn(first, end));
    this.changed();
  }

  holdAll() {
    if (!this.scroller.offsetParent || this.printing !== null) return;
    this.printing = this.top();
    this.hold(0, MOST_PRINTED);
  }

  drawn(first, end) {
    return this.items.slice(first, end).map((item, k) => this.drawRow(item, first + k));
  }

  redraw(isStale = () => true) {
    for (let position = this.first; position < this.end; position++) {
      const item = this.items[position];
      if (isStale(item)) this.rowAt(position).replaceWith(this.drawRow(item, position));
    }
    this.changed();
  }

  changed() {
    const rest = this.items.length - this.end;
    const foot = this.scroller.querySelector(".foot");
    const more = `${counted(rest, "more row")} of ${figure(this.items.length)}`;
    foot.textContent = this.printing === null ? `${more}…` : `Not printed: ${more}.`;
    foot.hidden = !rest;
    this.scroller.querySelector(".empty").hidden = this.items.length > 0;
    this.onChange();
  }

  roll() {
    const { scroller, body } = this;
    const { scrollTop, clientHeight, scrollHeight } = scroller;
    if (!clientHeight || this.printing !== null) return;
    const down = this.end < this.items.length && scrollHeight - scrollTop < 2 * clientHeight;
    if (!down && !(this.first > 0 && scrollTop < clientHeight)) return;
    const anchor = this.rowAt(this.top());
    const before = anchor.getBoundingClientRect().top;
    // A very tall window needs more than the usual number.
    const most = Math.max(MOST_HELD, clientHeight / 6);
    if (down) {
      body.append(...this.drawn(this.end, this.end + STEP));
      for (; body.rows.length > most; this.first++) body.firstChild.remove();
    } else {
      const first = Math.max(0, this.first - STEP);
      body.prepend(...this.drawn(first, this.first));
      this.first = first;
      while (body.rows.length > most) body.lastChild.remove();
    }
    scroller.scrollTop += anchor.getBoundingClientRect().top - before;
    this.changed();
    requestAnimationFrame(() => this.roll());
  }

  // What the sticky header and row numbers leave of the scroller.
  frame() {
    const { top, left } = this.scroller.getBoundingClientRect();
    const corner = this.head.querySelector("th")?.getBoundingClientRect();
    return {
      top: top + (corner?.height ?? 0),
      left: left + (corner?.width ?? 0),
      bottom: top + this.scroller.clientHeight,
      right: left + this.scroller.clientWidth,
    };
  }

  top() {
    const edge = this.frame().top + 2;
    const rows = [...this.body.rows];
    const above = rows.findIndex((row) => row.getBoundingClientRect().bottom > edge);
    return this.first + Math.max(above, 0);
  }

  // Scroll as little as shows the row, or a part of it, with `ahead` of the height free below.
  reveal(position, partOf = (row) => row.firstChild, ahead = 0) {
    if (!this.rowAt(position)) this.show(this.items, position);
    const part = partOf(this.rowAt(position));
    const [box, frame] = [part.getBoundingClientRect(), this.frame()];
    const bottom = frame.bottom - ahead * (frame.bottom - frame.top);
    const shift = (start, end) => Math.min(start, Math.max(end, 0));
    const left = part.matches("td") ? shift(box.left - frame.left, box.right - frame.right) : 0;
    this.scroller.scrollBy(left, shift(box.top - frame.top, box.bottom - bottom));
    return part;
  }
}

// On a narrow screen the page scrolls too, and the links pane covers its lower part.
export function bringIntoWindow(node, floor = innerHeight) {
  const { top, bottom } = node.getBoundingClientRect();
  scrollBy(0, Math.min(top, Math.max(bottom - floor, 0)));
}
