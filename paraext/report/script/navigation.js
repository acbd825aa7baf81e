// Going to a group, a view or a sentence, and drawing what that changes.

import { drawDetails } from "./details.js";
import { byId, emit, setAvailable } from "./dom.js";
import { groupAt, isToldOnce } from "./group.js";
import { showLexicon } from "./lexicon.js";
import { optionsFor } from "./names.js";
import { countLinks, describeGroup } from "./notices.js";
import { showPairs } from "./pairs.js";
import { drawPlot } from "./plot.js";
import { queryOf } from "./query.js";
import { redrawSheet } from "./sheet.js";
import { redrawSides, showSides, sideSelects } from "./sides.js";
import { inSheet, run, view } from "./state.js";
import {
  drawSelection,
  drawTable,
  pageStart,
  revealCell,
  revealCursor,
  table,
  tabStop,
} from "./table.js";
import { resetZoom, showSelectionInPlot } from "./zoom.js";

export const viewButtons = [...byId("views").querySelectorAll("button")];

// The views that the current group has.
function viewNames() {
  const changes = view.group.documents.length > 1;
  const lexicon = run.lexicon.entries.length > 0;
  const has = { segments: run.kinds.includes("segments"), changes, lexicon };
  return viewButtons.map(({ value }) => value).filter((name) => has[name] ?? true);
}

export const firstView = () => (run.method === "segments" ? "segments" : "table");

// Make a group the current one and reset its controls. It does not draw the view.
export function enterGroup(number) {
  if (view.group?.number === number) return;
  const group = groupAt(number);
  Object.assign(view, { group, firstColumn: 0, cursor: null, selected: null, linking: null });
  byId("group").selectedIndex = number;
  setAvailable(byId("group-back"), number > 0);
  setAvailable(byId("group-on"), number < run.groups.length - 1);
  describeGroup();
  const ofDocuments = group.documents.flatMap(({ label }) => [
    `all of ${label}`,
    `what only ${label} tells`,
  ]);
  const choices = ["every row", "what only one document tells", ...ofDocuments];
  byId("once").replaceChildren(...choices.map((choice) => new Option(choice)));
  byId("once").parentElement.hidden = byId("coverage-help").hidden = !group.coverage.length;
  const names = group.documents.map(({ name }) => name);
  listDocuments([byId("down"), byId("across")], names, group.order);
  listDocuments(sideSelects, names, group.order);
  resetZoom();
}

// Fill each select with the documents. They start at the first two of `order`.
export function listDocuments(selects, names, order) {
  selects.forEach((select, k) => {
    select.replaceChildren(...optionsFor(names));
    select.selectedIndex = select.dataset.index = order[k] ?? 0;
  });
}

// The table's two filters for a document: all of its sentences, and those that only it tells.
const filtersOf = (doc) => [
  (sentence) => sentence.doc === doc,
  (sentence) => sentence.doc === doc && isToldOnce(sentence),
];

// Read the search box and the table's filter into `view.query` and `view.matches`.
export function findMatches() {
  const query = queryOf(byId("search").value);
  const { documents, sentences } = view.group;
  const filters = [null, isToldOnce, ...documents.flatMap(filtersOf)];
  const passes = view.name === "table" && filters[byId("once").selectedIndex];
  const isMatch = (sentence) =>
    (!query || query.isIn(sentence.text)) && (!passes || passes(sentence));
  const matches = query || passes ? sentences.filter(isMatch) : null;
  matches?.sort((a, b) => a.row - b.row || a.column - b.column);
  Object.assign(view, { query, matches });
}

// Put the table's cursor at a row and column, and select the sentence there.
export function setCursor(place) {
  view.cursor = place && { row: place.row, column: place.column };
  view.selected = (place && view.group.rows[place.row][place.column]) ?? null;
}

// Draw a view, or the first if the group lacks it. `place` is where a sheet's cursor goes: a pair
// of the list, or the number of a row.
export function showView(name, place) {
  const names = viewNames();
  view.name = names.includes(name) ? name : firstView();
  for (const button of viewButtons) {
    button.hidden = !names.includes(button.value);
    button.ariaPressed = String(button.value === view.name);
  }
  showParts();
  findMatches();
  if (inSheet()) view.linking = null;
  if (view.name === "pairs") return showPairs(place);
  if (view.name === "lexicon") return showLexicon(place);
  if (inSheet()) return showSides(place);
  countLinks();
  drawDetails();
  if (view.name === "plot") return showSelectionInPlot();
  const wanted = view.cursor ?? view.matches?.[0];
  view.firstColumn = pageStart(wanted?.column ?? view.firstColumn);
  drawTable(wanted ? wanted.row - 1 : 0);
  if (view.cursor) revealCursor();
  else if (wanted) revealCell(wanted);
}

// Show the elements that belong to the current view, and hide the others.
export function showParts() {
  for (const part of document.querySelectorAll("[data-views]")) {
    part.hidden = !part.dataset.views.split(" ").includes(view.name);
  }
}

export function showGroup(number) {
  if (number < 0 || number >= run.groups.length) return;
  enterGroup(number);
  if (view.name === "pairs") byId("scope").value = "group";
  showView(view.name);
  emit("went");
}

export const focusTable = () => tabStop()?.focus({ preventScroll: true });

// Draw the current view again, after a mark or a move of the slider.
export function redraw() {
  if (view.name === "pairs" || view.name === "lexicon") return redrawSheet();
  if (inSheet()) return redrawSides();
  const focused = table.body.contains(document.activeElement);
  countLinks();
  drawDetails();
  if (view.name === "plot") drawPlot();
  else table.redraw();
  if (focused) focusTable();
}

// Select a cell's sentence, or nothing.
export function select(place) {
  if (place) setCursor(place);
  else view.selected = null;
  drawDetails();
  if (view.name === "plot") return showSelectionInPlot();
  drawSelection();
  if (place) revealCursor();
}

// Select a cell's sentence, give it the focus, and emit the event.
export function goTo(place, event = "moved") {
  select(place);
  if (view.name === "table") focusTable();
  else byId("plot").focus({ preventScroll: true });
  emit(event);
}
