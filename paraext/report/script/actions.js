// What a reader does to the pair under the cursor, and adding a link.

import { readSlider } from "./address.js";
import { giveVerdict } from "./badges.js";
import { detailCursor } from "./details.js";
import { byId, emit, formatCount, showStatus } from "./dom.js";
import { linkBetween, newPair, positionOf, reachesScore, sentenceOf } from "./group.js";
import { canUndo, markPair, undoMarks } from "./marks.js";
import { enterGroup, focusTable, goTo, redraw, select, setCursor, showView } from "./navigation.js";
import { sheetCursor } from "./sheet.js";
import { inSheet, view } from "./state.js";
import { partnerElsewhere, table } from "./table.js";

// The cursor over pairs in the current view. It has `pair()`, `step(step)` and `goTo(pair)`.
export const pairCursor = () => (inSheet() ? sheetCursor : detailCursor);

// Give the current pair a verdict and go to the next. With no verdict, take its mark off and stay.
export function markCurrent(verdict) {
  const pair = pairCursor().pair();
  if (pair) giveVerdict(pair, verdict);
  else if (!inSheet()) showStatus("Select a sentence that has a link first.");
  if (verdict) pairCursor().step(1);
}

// Undo the last change of marks. The cursor goes back to the pair, to show what was undone.
export function undo() {
  if (!canUndo()) return showStatus("There is nothing to undo.");
  const undone = undoMarks();
  showStatus(`Undid ${formatCount(undone.length, "mark")}.`);
  emit("undone");
  const { pair } = undone[0];
  if (undone.length > 1 || !pair) return emit("reloaded");
  const sentences = [pair.a, pair.b].map(sentenceOf);
  if (!inSheet() && pair.group === view.group && !sentences.includes(view.selected))
    goTo(sentences[0]);
  pairCursor().goTo(pair);
}

// Show a listed pair in the table, with the sentence of one side selected. A search, a filter or a
// lowest score that would hide it is taken off.
export function openInTable({ pair, side = pair.a }) {
  enterGroup(pair.group.number);
  setCursor(sentenceOf(side));
  if (pair.kind === "links" && !reachesScore(pair, view.lowest)) {
    byId("score").value = byId("score").min;
    readSlider();
  }
  showView("table");
  if (!table.items.includes(view.cursor.row)) {
    byId("search").value = "";
    byId("once").selectedIndex = 0;
    showView("table");
  }
  focusTable();
  detailCursor.goTo(pair);
  emit("went");
}

// Start adding a link from the selected sentence, or cancel that.
export function toggleLinking() {
  if (inSheet() || !(view.selected || view.linking))
    return showStatus("Select a sentence in the table first.");
  const from = view.linking;
  view.linking = from ? null : view.selected;
  if (view.name === "plot") showView("table");
  redraw();
  goTo(from ?? view.selected);
}

// Select a cell's sentence or the one that it points to, or end the link that is being added there.
// A click and Enter do this.
export function chooseCell(place) {
  const from = view.linking;
  const to = view.group.rows[place.row][place.column];
  if (!from) return goTo(to ?? partnerElsewhere(place) ?? place);
  if (!to || to.column === from.column) return showStatus("Choose a sentence of another document.");
  const [a, b] = [from, to].sort((x, y) => positionOf(x) - positionOf(y));
  const existing = linkBetween(a, b);
  view.linking = null;
  markPair(existing ?? newPair("links", view.group, a, b), "accept");
  redraw();
  goTo(from);
  detailCursor.goTo(linkBetween(a, b));
  showStatus(
    existing?.score === undefined ? "Added the link." : "The run has this link. Accepted it.",
  );
}

export function clearSelection() {
  const hadFocus = document.activeElement.closest("#table, #selection");
  view.linking = null;
  select(null);
  if (hadFocus && view.name === "table") focusTable();
  else if (hadFocus) byId("plot").focus();
  emit("moved");
}
