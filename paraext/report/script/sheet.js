// Rows of two texts side by side, with a cursor: the segments, the changes, pairs and lexicon.

import { markButtons, verdictClass } from "./badges.js";
import { bidiIsolate, byId, clamp, element, emit, formatNumber } from "./dom.js";
import { view } from "./state.js";
import { bringIntoWindow, VirtualTable } from "./virtual_table.js";

const AHEAD = 0.35; // The share of the height that shows the rows after the current one.
const KEY_STEPS = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

export const sheet = new VirtualTable(byId("sheet-scroller"), drawSheetRow, highlightCurrent);
// `layout` has the `titles`, and gives an item's `pairOf` and `cellsOf`, and the items' `summary`.
// It may have `enter`, which then is what that key does.
const sheetState = { layout: null, current: 0 };

export const currentItem = () => sheet.items[sheetState.current];
export const currentPosition = () => sheetState.current;
export const sheetPairs = () => sheet.items.map(sheetState.layout.pairOf).filter(Boolean);

// Draw a row for each item, with the cursor at `position`. With `inPlace`, the sheet is not
// scrolled, and the cursor stays where it was if there is no position.
export function showSheet(layout, items, position = 0, inPlace = false) {
  const focused = inPlace && sheet.body.contains(document.activeElement);
  const top = inPlace && sheet.topPosition();
  const current = inPlace && position < 0 ? sheetState.current : position;
  Object.assign(sheetState, { layout, current: clamp(current, 0, items.length - 1) });
  const titles = layout.titles.map((title) =>
    element("th", { role: "columnheader" }, bidiIsolate(title)),
  );
  sheet.head.replaceChildren(element("tr", { role: "row" }, ...titles));
  byId("sheet").className = `card ${view.name}`;
  sheet.show(items, inPlace ? top : sheetState.current - 1);
  if (sheetState.current) sheet.reveal(sheetState.current, (row) => row, AHEAD);
  byId("sheet-summary").textContent = layout.summary(items);
  if (focused) focusSheet();
}

export function redrawSheet() {
  const focused = sheet.body.contains(document.activeElement);
  sheet.redraw();
  byId("sheet-summary").textContent = sheetState.layout.summary(sheet.items);
  if (focused) focusSheet();
}

export const focusSheet = () => sheet.rowAt(sheetState.current)?.focus({ preventScroll: true });

function drawSheetRow(item, position) {
  const pair = sheetState.layout.pairOf(item);
  const { note, sides, doubtful, waiting } = sheetState.layout.cellsOf(item);
  const cell = (...content) => element("td", { role: "gridcell" }, ...content);
  const unmarkedClass = doubtful ? "doubtful" : "";
  const row = element(
    "tr",
    { role: "row", tabIndex: -1, className: (pair && verdictClass(pair)) || unmarkedClass },
    element("th", { role: "rowheader" }, ...note),
    ...sides.map((content) => cell(...content)),
    ["segments", "pairs"].includes(view.name) && cell(pair && markButtons(pair)),
  );
  row.classList.toggle("linking", Boolean(waiting));
  row.dataset.position = position;
  return row;
}

// Show which row is current, make it the tab stop, and update the row counter.
function highlightCurrent() {
  const stop = sheet.rowAt(sheetState.current) ?? sheet.body.firstChild;
  for (const row of sheet.body.rows) {
    row.ariaSelected = String(row === sheet.rowAt(sheetState.current));
    row.tabIndex = row === stop ? 0 : -1;
  }
  const total = sheet.items.length;
  Object.assign(byId("position"), { max: total, value: total ? sheetState.current + 1 : 0 });
  byId("total").textContent = `of ${formatNumber(total)}`;
}

function moveTo(position, focus = true) {
  if (!sheet.items.length) return;
  sheetState.current = clamp(position, 0, sheet.items.length - 1);
  bringIntoWindow(sheet.reveal(sheetState.current, (row) => row, AHEAD));
  highlightCurrent();
  if (focus) focusSheet();
  emit("moved");
}

// The cursor over the sheet's rows.
export const sheetCursor = {
  pair: () => currentItem() && sheetState.layout.pairOf(currentItem()),
  step: (step, focus) => moveTo(sheetState.current + step, focus),
  goTo(pair) {
    const position = sheet.items.findIndex((item) => sheetState.layout.pairOf(item) === pair);
    if (position >= 0) moveTo(position);
  },
};

// Move in the sheet or open its current pair, and return whether the key was one of the sheet's.
export function sheetKey({ key }) {
  if (Object.hasOwn(KEY_STEPS, key)) sheetCursor.step(KEY_STEPS[key]);
  else if (key === "Enter" && sheetState.layout.enter) sheetState.layout.enter();
  else if (key === "Enter" && sheetCursor.pair()) emit("open", { pair: sheetCursor.pair() });
  else return false;
  return true;
}

export function connectSheet() {
  // Before a button in the row acts.
  const choose = ({ target }) => {
    const row = target.closest("tr");
    if (!row) return;
    sheetState.current = Number(row.dataset.position);
    highlightCurrent();
    emit("moved");
  };
  sheet.body.addEventListener("click", choose, { capture: true });
  byId("position").onchange = ({ target }) => moveTo(Math.floor(target.value) - 1, false);
}
