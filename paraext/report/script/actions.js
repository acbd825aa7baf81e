// What a reader does to the pair under the cursor, and adding a link.

import { judge } from "./badges.js";
import { detailCursor } from "./details.js";
import { byId, counted, emit, say } from "./dom.js";
import { linkBetween, newPair, positionOf, sentenceOf } from "./group.js";
import { canUndo, markPair, undoMarks } from "./marks.js";
import { enterGroup, focusTable, goTo, redraw, select, setCursor, showView } from "./navigation.js";
import { sheetCursor } from "./sheet.js";
import { inSheet, view } from "./state.js";

export const pairCursor = () => (inSheet() ? sheetCursor : detailCursor);

export function judgeCurrent(verdict) {
  const pair = pairCursor().pair();
  if (pair) judge(pair, verdict);
  else if (!inSheet()) say("Select a sentence that has a link first.");
  if (verdict) pairCursor().step(1);
}

// The cursor goes back to the pair, to show what was undone.
export function undo() {
  if (!canUndo()) return say("There is nothing to undo.");
  const undone = undoMarks();
  say(`Undid ${counted(undone.length, "mark")}.`);
  const { pair } = undone[0];
  if (undone.length > 1 || !pair) return;
  const sentences = [pair.a, pair.b].map(sentenceOf);
  if (!inSheet() && pair.group === view.group && !sentences.includes(view.selected))
    goTo(sentences[0]);
  pairCursor().goTo(pair);
}

export function openInTable(pair) {
  enterGroup(pair.group.number);
  setCursor(sentenceOf(pair.a));
  showView("table");
  focusTable();
  detailCursor.goTo(pair);
  emit("went");
}

export function toggleLinking() {
  if (inSheet() || !(view.selected || view.linking))
    return say("Select a sentence in the table first.");
  const from = view.linking;
  view.linking = from ? null : view.selected;
  if (view.name === "plot") showView("table");
  redraw();
  goTo(from ?? view.selected);
}

// A click or Enter selects a sentence, or ends the link that is being added.
export function chooseCell(place) {
  const [from, to] = [view.linking, view.group.rows[place.row][place.column]];
  if (!from) return goTo(place);
  if (!to || to.column === from.column) return say("Choose a sentence of another document.");
  const [a, b] = [from, to].sort((x, y) => positionOf(x) - positionOf(y));
  const known = linkBetween(a, b);
  view.linking = null;
  markPair(known ?? newPair("links", view.group, a, b), "accept");
  redraw();
  goTo(from);
  detailCursor.goTo(linkBetween(a, b));
  say(known?.score === undefined ? "Added the link." : "The run has this link. Accepted it.");
}

export function clearSelection() {
  const inside = document.activeElement.closest("#table, #selection");
  view.linking = null;
  select(null);
  if (inside) (view.name === "table" ? focusTable : () => byId("plot").focus())();
  emit("moved");
}
