// Searching as one types, and stepping through the matches.

import { byId, emit, formatCount, formatNumber, on, readBlock, setAvailable } from "./dom.js";
import { findMatches, select, showGroup, showView } from "./navigation.js";
import { currentItem, sheet, sheetCursor } from "./sheet.js";
import { inSheet, run, view } from "./state.js";
import { drawTable, pageStart, revealCell, topRow } from "./table.js";

let searchOrigin = null; // Where the reader was when the search began.

// Show how many matches there are, and which of them is current.
function describeMatches() {
  const { query, matches, selected } = view;
  const matching = inSheet() ? sheet.items : matches;
  const position = query ? matching.indexOf(inSheet() ? currentItem() : selected) : -1;
  const count = () =>
    position < 0
      ? formatCount(matching.length, inSheet() ? "row" : "sentence")
      : `${formatNumber(position + 1)} of ${formatNumber(matching.length)}`;
  byId("matches").textContent = query ? count() : "";
  setAvailable(byId("search-on"), Boolean(query) && run.groups.length > 1);
}

// Filter the table's rows. Clearing the search returns to where it began, if the cursor stayed.
function searchTable() {
  const { group, cursor, firstColumn } = view;
  if (!view.query) searchOrigin = { group, cursor, firstColumn, row: topRow() };
  findMatches();
  const untouched = searchOrigin?.group === group && searchOrigin.cursor === cursor;
  if (!view.query && untouched) {
    view.firstColumn = searchOrigin.firstColumn;
    return drawTable(searchOrigin.row);
  }
  const wanted = view.query ? view.matches[0] : cursor;
  view.firstColumn = pageStart(wanted?.column ?? firstColumn);
  drawTable(wanted?.row - 1);
  if (wanted) revealCell(wanted);
}

// Filter the sheet's rows, and keep the reader's place.
function searchSheet() {
  const placeOfItem = () => (view.name === "pairs" ? currentItem() : currentItem()?.number);
  // The place moves only if the reader has moved among the matches.
  if (
    !view.query ||
    !searchOrigin?.sheet ||
    (currentItem() && placeOfItem() !== searchOrigin.landed)
  ) {
    searchOrigin = { sheet: true, place: placeOfItem() };
  }
  showView(view.name, searchOrigin.place);
  searchOrigin.landed = placeOfItem();
}

function search() {
  if (inSheet()) searchSheet();
  else searchTable();
  emit("moved");
}

// Select the next match, or the previous for a step of -1. In a sheet, focus the current row.
function selectMatch(step) {
  if (inSheet()) return sheetCursor.step(0);
  const { matches, selected } = view;
  if (!matches?.length) return;
  const position = matches.indexOf(selected);
  select(matches.at(position < 0 && step < 0 ? -1 : (position + step) % matches.length));
  emit("moved");
}

// Go to the next group with a match. It pauses every 50 groups, and stops if the reader has moved
// on.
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
