// Searching as one types, and stepping through the matches.

import { byId, counted, emit, figure, on, readBlock, setAvailable } from "./dom.js";
import { findMatches, select, showGroup, showView } from "./navigation.js";
import { currentItem, sheet, sheetCursor } from "./sheet.js";
import { inSheet, run, view } from "./state.js";
import { drawTable, pageOf, revealCell, topRow } from "./table.js";

let before = null; // Where the reader was when the search began.

function describeMatches() {
  const { query, matches, selected } = view;
  const found = inSheet() ? sheet.items : matches;
  const position = query ? found.indexOf(inSheet() ? currentItem() : selected) : -1;
  const count = () =>
    position < 0
      ? counted(found.length, inSheet() ? "row" : "sentence")
      : `${figure(position + 1)} of ${figure(found.length)}`;
  byId("matches").textContent = query ? count() : "";
  setAvailable(byId("search-on"), Boolean(query) && run.groups.length > 1);
}

function searchTable() {
  const { group, cursor, firstColumn } = view;
  if (!view.query) before = { group, cursor, firstColumn, row: topRow() };
  findMatches();
  const untouched = before?.group === group && before.cursor === cursor;
  if (!view.query && untouched) {
    view.firstColumn = before.firstColumn;
    return drawTable(before.row);
  }
  const wanted = view.query ? view.matches[0] : cursor;
  view.firstColumn = pageOf(wanted?.column ?? firstColumn);
  drawTable(wanted?.row - 1);
  if (wanted) revealCell(wanted);
}

function searchSheet() {
  const placeOfItem = () => (view.name === "pairs" ? currentItem() : currentItem()?.number);
  // The place moves only if the reader has moved among the matches.
  if (!view.query || !before?.sheet || (currentItem() && placeOfItem() !== before.landed)) {
    before = { sheet: true, place: placeOfItem() };
  }
  showView(view.name, before.place);
  before.landed = placeOfItem();
}

function search() {
  if (inSheet()) searchSheet();
  else searchTable();
  emit("moved");
}

function selectMatch(step) {
  if (inSheet()) return sheetCursor.step(0);
  const { matches, selected } = view;
  if (!matches?.length) return;
  const position = matches.indexOf(selected);
  select(matches.at(position < 0 && step < 0 ? -1 : (position + step) % matches.length));
  emit("moved");
}

async function searchOtherGroups() {
  const { group, query } = view;
  if (!query) return;
  for (let step = 1; step < run.groups.length; step++) {
    const number = (group.number + step) % run.groups.length;
    const { documents } = readBlock(`group-${number}`);
    if (documents.some(({ texts }) => texts.some((text) => query.isIn(text))))
      return showGroup(number);
    if (step % 50 === 0) await new Promise((resume) => setTimeout(resume));
    if (view.group !== group || view.query !== query) return;
  }
  describeMatches();
  byId("matches").append(", none in other groups");
}

export function connectSearch() {
  byId("search").oninput = search;
  byId("search").onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing) selectMatch(event.shiftKey ? -1 : 1);
  };
  byId("search-on").onclick = searchOtherGroups;
  if (run.groups.length < 2) byId("search-on").className = "unneeded";
  for (const name of ["moved", "went", "arrived"]) on(name, describeMatches);
}
