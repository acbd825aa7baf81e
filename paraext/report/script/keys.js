// The keys. Letters work wherever they would not be typed.

import {
  chooseCell,
  clearSelection,
  judgeCurrent,
  pairCursor,
  toggleLinking,
  undo,
} from "./actions.js";
import { byId } from "./dom.js";
import { saveMarks } from "./keeping.js";
import { focusTable, goTo } from "./navigation.js";
import { sheetCursor, sheetKey } from "./sheet.js";
import { inSheet, view } from "./state.js";
import { placeAfter, placeOf, tabStop } from "./table.js";

const TYPED_IN = "select, input:not([type=checkbox], [type=range])";

const SHORTCUTS = new Map([
  ["a", () => judgeCurrent("accept")],
  ["r", () => judgeCurrent("reject")],
  ["x", () => judgeCurrent(undefined)],
  ["j", () => pairCursor().step(1)],
  ["k", () => pairCursor().step(-1)],
  ["u", undo],
  ["s", saveMarks],
  [
    "l",
    () =>
      view.linking && view.selected !== view.linking ? chooseCell(view.cursor) : toggleLinking(),
  ],
  ["c", () => view.name === "pairs" && byId("neighbours").click()],
  ["?", () => byId("keys").showModal()],
  ["escape", () => !inSheet() && (view.linking ? toggleLinking() : clearSelection())],
  ["/", focusSearch],
]);
const WITH_CONTROL = new Map([
  ["z", undo],
  ["s", saveMarks],
]);

function focusSearch() {
  byId("search").focus();
  byId("search").select();
}

function tableKey(event) {
  const cell = event.target.closest("td") ?? tabStop();
  if (!cell) return false;
  // Scrolling may have taken the cursor's row out of the page.
  const from = event.target === document.body && view.cursor ? view.cursor : placeOf(cell);
  const place = placeAfter(event, from);
  if (place) goTo(place);
  else if (event.key === "Enter" || event.key === " ") chooseCell(from);
  else return false;
  return true;
}

// Whether it was one of the keys that move.
function moveKey(event) {
  const { target, key } = event;
  if (target.matches("button") && (key === "Enter" || key === " ")) return false;
  if (target.closest("#details") && pairCursor().pair() && /^Arrow(Up|Down)$/.test(key)) {
    pairCursor().step(key === "ArrowUp" ? -1 : 1);
    return true;
  }
  if (!(target === document.body || target.closest(".scroller, #views"))) return false;
  return inSheet() ? sheetKey(event) : view.name === "table" && tableKey(event);
}

// From the search box, Down or Esc goes to what was found.
function leaveSearch(event) {
  if (event.key !== "ArrowDown" && event.key !== "Escape") return;
  event.preventDefault();
  if (event.key === "Escape" && event.target.value) {
    event.target.value = "";
    event.target.oninput();
  }
  focusRows();
}

function focusRows() {
  if (inSheet()) sheetCursor.step(0);
  else focusTable();
}

export function connectKeys() {
  document.onkeydown = (event) => {
    const { target, key, altKey, ctrlKey, metaKey } = event;
    if (altKey || event.isComposing || event.defaultPrevented || byId("keys").open) return;
    if (target === byId("search")) return leaveSearch(event);
    if (target.matches(TYPED_IN)) return key === "Escape" ? focusRows() : undefined;
    const action =
      view.group && (ctrlKey || metaKey ? WITH_CONTROL : SHORTCUTS).get(key.toLowerCase());
    // A key that is held down would mark pairs that nobody has read.
    if (action && !(event.repeat && /^[ars]$/i.test(key))) action();
    if (action || (!metaKey && moveKey(event))) event.preventDefault();
  };
}
