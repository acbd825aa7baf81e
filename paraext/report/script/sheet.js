// Rows of two texts side by side, with a cursor: the segments, the changes and the list of pairs.

import { classOf, markButtons } from "./badges.js";
import { byId, clamp, element, emit, figure, isolated } from "./dom.js";
import { bringIntoWindow, Rolling } from "./rolling.js";
import { view } from "./state.js";

const AHEAD = 0.35; // The share of the height that shows the rows after the current one.
const STEPS = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

export const sheet = new Rolling(byId("sheet-scroller"), drawSheetRow, stressCurrent);
// `layout` has the `titles`, and gives an item's `pairOf` and `cellsOf`, and the items' `summary`.
const shown = { layout: null, current: 0 };

export const currentItem = () => sheet.items[shown.current];
export const sheetPairs = () => sheet.items.map(shown.layout.pairOf).filter(Boolean);

export function showSheet(layout, items, position = 0) {
  Object.assign(shown, { layout, current: clamp(position, 0, items.length - 1) });
  const titles = layout.titles.map((title) =>
    element("th", { role: "columnheader" }, isolated(title)),
  );
  sheet.head.replaceChildren(element("tr", { role: "row" }, ...titles));
  byId("sheet").className = `card ${view.name}`;
  sheet.show(items, shown.current - 1);
  if (shown.current) sheet.reveal(shown.current, (row) => row, AHEAD);
  byId("sheet-summary").textContent = layout.summary(items);
}

export function redrawSheet() {
  const focused = sheet.body.contains(document.activeElement);
  sheet.redraw();
  byId("sheet-summary").textContent = shown.layout.summary(sheet.items);
  if (focused) focusSheet();
}

export const focusSheet = () => sheet.rowAt(shown.current)?.focus({ preventScroll: true });

function drawSheetRow(item, position) {
  const pair = shown.layout.pairOf(item);
  const { note, sides, doubtful } = shown.layout.cellsOf(item);
  const cell = (...content) => element("td", { role: "gridcell" }, ...content);
  const row = element(
    "tr",
    {
      role: "row",
      tabIndex: -1,
      className: (pair && classOf(pair)) || (doubtful ? "doubtful" : ""),
    },
    element("th", { role: "rowheader" }, ...note),
    ...sides.map((content) => cell(...content)),
    view.name !== "changes" && cell(pair && markButtons(pair)),
  );
  row.dataset.position = position;
  return row;
}

function stressCurrent() {
  const stop = sheet.rowAt(shown.current) ?? sheet.body.firstChild;
  for (const row of sheet.body.rows) {
    row.ariaSelected = String(row === sheet.rowAt(shown.current));
    row.tabIndex = row === stop ? 0 : -1;
  }
  const total = sheet.items.length;
  Object.assign(byId("position"), { max: total, value: total ? shown.current + 1 : 0 });
  byId("total").textContent = `of ${figure(total)}`;
}

function moveTo(position, focus = true) {
  if (!sheet.items.length) return;
  shown.current = clamp(position, 0, sheet.items.length - 1);
  bringIntoWindow(sheet.reveal(shown.current, (row) => row, AHEAD));
  stressCurrent();
  if (focus) focusSheet();
  emit("moved");
}

export const sheetCursor = {
  pair: () => currentItem() && shown.layout.pairOf(currentItem()),
  step: (step, focus) => moveTo(shown.current + step, focus),
  goTo(pair) {
    const position = sheet.items.findIndex((item) => shown.layout.pairOf(item) === pair);
    if (position >= 0) moveTo(position);
  },
};

export function sheetKey({ key }) {
  if (Object.hasOwn(STEPS, key)) sheetCursor.step(STEPS[key]);
  else if (key === "Enter" && sheetCursor.pair()) emit("open", sheetCursor.pair());
  else return false;
  return true;
}

export function connectSheet() {
  // Before a button in the row acts.
  const choose = ({ target }) => {
    const row = target.closest("tr");
    if (!row) return;
    shown.current = Number(row.dataset.position);
    stressCurrent();
    emit("moved");
  };
  sheet.body.addEventListener("click", choose, { capture: true });
  byId("position").onchange = ({ target }) => moveTo(Math.floor(target.value) - 1, false);
}
