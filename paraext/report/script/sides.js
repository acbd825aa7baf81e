// Two documents side by side: their segments, or the changes between them.

import { conflictNote, scoreText } from "./badges.js";
import { changeRows, givenChangeRows, textsIn } from "./changes.js";
import { bidiIsolate, byId, element, formatNumber, roundScore } from "./dom.js";
import { conflictsIn, verdictOf } from "./group.js";
import { shortNames } from "./names.js";
import { lengthOf, rangesOverlap, segmentRows } from "./rows.js";
import { runSegmentsAt } from "./segments.js";
import { currentItem, redrawSheet, showSheet } from "./sheet.js";
import { run, view } from "./state.js";
import { contextText, highlightedText, matchesIn, searchHit, within } from "./text.js";
import { piecesOf } from "./words.js";

const DOUBTFUL = 0.7;
export const sideSelects = [byId("left"), byId("right")];
export const chosenColumns = () => sideSelects.map((menu) => menu.selectedIndex);

// What is shown: the two `docs`, their `titles`, and all their `rows`, whatever the search leaves.
const shownSides = { docs: [], titles: [], rows: [] };
export const sideRows = () => shownSides.rows;

const textsOf = (row) => row.texts ?? textsIn(shownSides.docs, row.ranges);
const showsLeastSure = () => view.name === "segments" && byId("sides-order").checked;

// A mended segment keeps the place of those that it replaced.
const scoreToSortBy = (pair) =>
  pair.score ?? Math.min(1, ...runSegmentsAt(pair).map(({ score }) => score));

// Apply the search and the checkbox, which leaves out what is kept or puts the least sure first.
function chosenRows(rows) {
  const matching = view.query ? rows.filter((row) => view.query.isIn(...textsOf(row))) : rows;
  if (!byId("sides-order").checked) return matching;
  if (view.name === "changes") return matching.filter(({ note }) => note !== "kept");
  return matching
    .filter(({ pair }) => pair)
    .sort((x, y) => scoreToSortBy(x.pair) - scoreToSortBy(y.pair));
}

function currentRows() {
  const columns = chosenColumns();
  if (run.changes) return givenChangeRows(run.changes, columns[0] > columns[1]);
  if (columns[0] === columns[1]) return [];
  return (view.name === "changes" ? changeRows : segmentRows)(view.group, columns);
}

// Draw the segments or the changes, with the cursor on the row of that number if it is shown. With
// `inPlace`, the rows stay where they are on the screen.
export function showSides(number, inPlace = false) {
  const showsChanges = view.name === "changes";
  const columns = chosenColumns();
  const names = shortNames(run.names ?? view.group.documents.map(({ name }) => name));
  const titles = columns.map(
    (column, k) => (showsChanges ? ["Old: ", "New: "][k] : "") + names[column],
  );
  const docs = columns.map((column) => view.group?.documents[column]);
  Object.assign(shownSides, { docs, titles, rows: currentRows() });
  view.pairing = null;
  byId("sides-order-name").textContent = showsChanges
    ? "Leave out what is kept"
    : "Least sure first";
  columns.forEach((column, k) => {
    byId("sides-pair").querySelectorAll("span")[k].textContent = showsChanges
      ? ["Old", "New"][k]
      : ["Left", "Right"][k];
    byId("mending").querySelectorAll("bdi")[k].textContent = names[column];
  });
  const layout = {
    titles: showsChanges ? ["Change", ...titles] : ["Score", ...titles, "Mark"],
    pairOf: ({ pair }) => pair,
    cellsOf: sideBySide,
    summary: () =>
      columns[0] === columns[1] ? "Choose two that differ" : summaryOf(shownSides.rows),
  };
  const rows = chosenRows(shownSides.rows);
  showSheet(
    layout,
    rows,
    rows.findIndex((row) => row.number === number),
    inPlace,
  );
}

// Draw the rows again after marks have changed, which may have cut them in other places.
export function redrawSides() {
  const rows = currentRows();
  const isAsShown = (row, k) =>
    row.pair === shownSides.rows[k].pair && row.note === shownSides.rows[k].note;
  if (rows.length === shownSides.rows.length && rows.every(isAsShown)) return redrawSheet();
  const ranges = currentItem()?.ranges ?? [];
  const sharesSentence = (row) =>
    ranges.some(
      (range, k) =>
        lengthOf(range) && lengthOf(row.ranges[k]) && rangesOverlap(range, row.ranges[k]),
    );
  showSides(rows.find(sharesSentence)?.number, true);
}

const isDoubtful = (pair) => roundScore(pair?.score) < DOUBTFUL;

// Count the rows of each category, as in "3 sure · 1 alone".
function summaryOf(rows) {
  const categoryOf = ({ note, pair }) => {
    if (!pair) return note ?? "alone";
    if (verdictOf(pair)) return `${verdictOf(pair)}ed`;
    return isDoubtful(pair) ? `below ${DOUBTFUL}` : "sure";
  };
  const parts = [...Map.groupBy(rows, categoryOf)].map(
    ([category, members]) => `${formatNumber(members.length)} ${category}`,
  );
  return parts.join(" · ") || `No ${view.name}`;
}

// The nodes for one side's pieces, with those that differ inside `tag` and the search's matches
// highlighted. A match may run across pieces.
function pieceElements(pieces, tag) {
  const matches = matchesIn(pieces.map(({ text }) => text).join(""));
  let end = 0;
  return pieces.flatMap(({ text, differs }) => {
    const start = end;
    end += text.length;
    const cuts = [start, ...matches.flat().filter((edge) => start < edge && edge < end), end];
    const parts = cuts.slice(1).map((to, k) => {
      const part = text.slice(cuts[k] - start, to - start);
      return part && within(matches, cuts[k]) ? searchHit(part) : part;
    });
    return differs ? element(tag, {}, ...parts) : parts;
  });
}

// A row's cells, in the form that the sheet asks for.
function sideBySide(row) {
  const { note, pair, sides, ranges } = row;
  const texts = textsOf(row);
  const pieces = view.name === "changes" && piecesOf(texts);
  const cell = ([start, end], k) => {
    if (start === end) return [];
    const place = element(
      "small",
      { className: "index" },
      [...new Set([start, end - 1])].join("–"),
    );
    const owner = element("span", { className: "owner" }, bidiIsolate(shownSides.titles[k]));
    const text = pieces
      ? element(
          "p",
          { className: "text", dir: "auto" },
          ...pieceElements(pieces[k], k ? "ins" : "del"),
        )
      : highlightedText(texts[k], pair ? conflictsIn(sides[k], pair) : []);
    const neighbour = (index) => showsLeastSure() && contextText(shownSides.docs[k].texts[index]);
    return [place, owner, neighbour(start - 1), text, neighbour(end)];
  };
  return {
    note: pair ? [scoreText(pair), conflictNote(pair)] : [note ?? "alone"],
    sides: ranges.map(cell),
    doubtful: isDoubtful(pair),
    waiting: row.number === view.pairing,
  };
}
