// A table that holds only the rows around what is on the screen, and more as it is scrolled.

import { clamp, formatCount, formatNumber } from "./dom.js";

const ROWS_AT_A_TIME = 25;
const MOST_RENDERED = 150;
const MOST_PRINTED = 20_000;

// `drawRow(item, position)` makes an item's row, and `onChange` is called when rows have changed.
export class VirtualTable {
  items = [];
  first = 0; // The position of the first row that is rendered.
  printing = null; // While it is printed, the position to come back to.

  constructor(scroller, drawRow, onChange) {
    Object.assign(this, { scroller, drawRow, onChange });
    this.head = scroller.querySelector("thead");
    this.body = scroller.querySelector("tbody");
    scroller.onscroll = () => this.extendRows();
    new ResizeObserver(() => this.extendRows()).observe(scroller);
    addEventListener("beforeprint", () => this.renderForPrint());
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

  // Show these items, with the `wanted` position at the top.
  show(items, wanted = 0) {
    const position = clamp(wanted, 0, items.length - 1);
    this.items = items;
    this.renderRange(Math.max(0, position - ROWS_AT_A_TIME), position + ROWS_AT_A_TIME);
    this.scroller.scrollTop = 0;
    if (!position) {
      requestAnimationFrame(() => this.extendRows());
      return;
    }
    this.scroller.scrollTop =
      this.rowAt(position).getBoundingClientRect().top - this.viewport().top;
    this.extendRows();
  }

  renderRange(first, end) {
    this.first = first;
    this.body.replaceChildren(...this.drawRows(first, end));
    this.reportChange();
  }

  renderForPrint() {
    if (!this.scroller.offsetParent || this.printing !== null) return;
    this.printing = this.topPosition();
    this.renderRange(0, MOST_PRINTED);
  }

  drawRows(first, end) {
    return this.items.slice(first, end).map((item, k) => this.drawRow(item, first + k));
  }

  // Draw again the rendered rows whose items are stale.
  redraw(isStale = () => true) {
    for (let position = this.first; position < this.end; position++) {
      const item = this.items[position];
      if (isStale(item)) this.rowAt(position).replaceWith(this.drawRow(item, position));
    }
    this.reportChange();
  }

  // Update the notes on an empty table and on rows not rendered, and call `onChange`.
  reportChange() {
    const remaining = this.items.length - this.end;
    const foot = this.scroller.querySelector(".foot");
    const more = `${formatCount(remaining, "more row")} of ${formatNumber(this.items.length)}`;
    foot.textContent = this.printing === null ? `${more}…` : `Not printed: ${more}.`;
    foot.hidden = !remaining;
    this.scroller.querySelector(".empty").hidden = this.items.length > 0;
    this.onChange();
  }

  // Render more rows at the end that scrolling nears, and drop some at the other, so that nothing
  // on the screen moves.
  extendRows() {
    const { scroller, body } = this;
    const { scrollTop, clientHeight, scrollHeight } = scroller;
    if (!clientHeight || this.printing !== null) return;
    const down = this.end < this.items.length && scrollHeight - scrollTop < 2 * clientHeight;
    if (!down && !(this.first > 0 && scrollTop < clientHeight)) return;
    const firstVisible = this.rowAt(this.topPosition());
    const before = firstVisible.getBoundingClientRect().top;
    // A very tall window needs more than the usual number.
    const most = Math.max(MOST_RENDERED, clientHeight / 6);
    if (down) {
      body.append(...this.drawRows(this.end, this.end + ROWS_AT_A_TIME));
      for (; body.rows.length > most; this.first++) body.firstChild.remove();
    } else {
      const first = Math.max(0, this.first - ROWS_AT_A_TIME);
      body.prepend(...this.drawRows(first, this.first));
      this.first = first;
      while (body.rows.length > most) body.lastChild.remove();
    }
    scroller.scrollTop += firstVisible.getBoundingClientRect().top - before;
    this.reportChange();
    requestAnimationFrame(() => this.extendRows());
  }

  // The box that the sticky header and row numbers leave of the scroller.
  viewport() {
    const { top, left } = this.scroller.getBoundingClientRect();
    const corner = this.head.querySelector("th")?.getBoundingClientRect();
    return {
      top: top + (corner?.height ?? 0),
      left: left + (corner?.width ?? 0),
      bottom: top + this.scroller.clientHeight,
      right: left + this.scroller.clientWidth,
    };
  }

  // The position of the first row in sight.
  topPosition() {
    const edge = this.viewport().top + 2;
    const rows = [...this.body.rows];
    const above = rows.findIndex((row) => row.getBoundingClientRect().bottom > edge);
    return this.first + Math.max(above, 0);
  }

  // Whether a part of the row at this position is in sight.
  shows(position) {
    const [box, { top, bottom }] = [this.rowAt(position)?.getBoundingClientRect(), this.viewport()];
    return Boolean(box) && box.bottom > top && box.top < bottom;
  }

  // Scroll as little as shows the row, or a part of it, with `ahead` of the height free below.
  reveal(position, partOf = (row) => row.firstChild, ahead = 0) {
    if (!this.rowAt(position)) this.show(this.items, position);
    const part = partOf(this.rowAt(position));
    const [box, viewport] = [part.getBoundingClientRect(), this.viewport()];
    const bottom = viewport.bottom - ahead * (viewport.bottom - viewport.top);
    const shift = (start, end) => Math.min(start, Math.max(end, 0));
    const left = part.matches("td")
      ? shift(box.left - viewport.left, box.right - viewport.right)
      : 0;
    this.scroller.scrollBy(left, shift(box.top - viewport.top, box.bottom - bottom));
    return part;
  }
}

// Scroll the window until a node is above `floor`. On a narrow screen the page scrolls too, and the
// links pane covers its lower part.
export function bringIntoWindow(node, floor = innerHeight) {
  const { top, bottom } = node.getBoundingClientRect();
  scrollBy(0, Math.min(top, Math.max(bottom - floor, 0)));
}
