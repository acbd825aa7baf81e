// The keys. Letters work wherever they would not be typed.

import {
  chooseCell,
  clearSelection,
  markCurrent,
  pairCursor,
  toggleLinking,
  undo,
} from "./actions.js";
import { byId } from "./dom.js";
import { cancelPairing, MENDING_KEYS } from "./mending.js";
import { focusTable, goTo } from "./navigation.js";
import { saveMarks } from "./saving.js";
import { sheetCursor, sheetKey } from "./sheet.js";
import { inSheet, view } from "./state.js";
import { placeAfter, placeOf, tabStop } from "./table.js";

const TYPED_IN = "select, input:not([type=checkbox], [type=range])";

const SHORTCUTS = new Map([
  ["a", () => markCurrent("accept")],
  ["r", () => markCurrent("reject")],
  ["x", () => markCurrent(undefined)],
  ["j", () => pairCursor().step(1)],
  ["k", () => pairCursor().step(-1)],
  ["u", undo],
  ["s", saveMarks],
  ["l", startOrEndLink],
  ["c", () => view.name === "pairs" && byId("neighbours").click()],
  ["?", () => byId("keys").showModal()],
  ["escape", cancelLinkOrSelection],
  ["/", focusSearch],
  ...MENDING_KEYS,
]);
const WITH_CONTROL = new Map([
  ["z", undo],
  ["s", saveMarks],
]);

function startOrEndLink() {
  if (view.linking && view.selected !== view.linking) chooseCell(view.cursor);
  else toggleLinking();
}

function cancelLinkOrSelection() {
  if (inSheet()) cancelPairing();
  else if (view.linking) toggleLinking();
  else clearSelection();
}

function focusSearch() {
  byId("search").focus();
  byId("search").select();
}

// Move or choose in the table, and return whether the key was one of the table's.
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

// Move in the pane, the sheet or the table, and return whether the key was one of those that move.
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

// Go from the search box to what was found, on Down or Esc. Esc also clears the search.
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
    if (
      altKey ||
      event.isComposing ||
      event.defaultPrevented ||
      document.querySelector("dialog[open]")
    )
      return;
    if (target === byId("search")) return leaveSearch(event);
    if (target.matches(TYPED_IN)) return key === "Escape" ? focusRows() : undefined;
    const shortcuts = ctrlKey || metaKey ? WITH_CONTROL : SHORTCUTS;
    const action = view.group && shortcuts.get(key.toLowerCase());
    // A key that is held down would mark pairs that nobody has read.
    if (action && !(event.repeat && /^[arsmdp1-4]$/i.test(key))) action();
    if (action || (!metaKey && moveKey(event))) event.preventDefault();
  };
}
