// Two documents side by side: their segments, or the changes between them.

import { conflictNote, scoreText } from "./badges.js";
import { byId, element, formatNumber, roundScore } from "./dom.js";
import { conflictsIn, verdictOf } from "./group.js";
import { showSheet } from "./sheet.js";
import { run, view } from "./state.js";
import { highlightedText, matchesIn, searchHit, within } from "./text.js";

const DOUBTFUL = 0.7;
export const sideSelects = [byId("left"), byId("right")];

// The rows of two documents: one for each segment, and one for each sentence outside them. A row
// has its `number`, a note, each side's indices and pieces, and for a segment its `pair`
// and that pair's `sides`, left and right.
function segmentRows(group, left, right) {
  const texts = [left, right].map((column) => group.documents[column].texts);
  const next = [0, 0];
  const rows = [];
  const add = (ends, pair, sides) => {
    const indices = ends.map((end, k) => Array.from({ length: end - next[k] }, () => next[k]++));
    const contents = indices.map((sideIndices, k) => [
      sideIndices.map((index) => texts[k][index]).join(" "),
    ]);
    rows.push({
      number: rows.length,
      note: pair ? scoreText(pair) : "alone",
      pair,
      sides,
      indices,
      contents,
    });
  };
  const skipTo = (starts) => {
    while (next[0] < starts[0]) add([next[0] + 1, next[1]]);
    while (next[1] < starts[1]) add([next[0], next[1] + 1]);
  };
  for (const pair of group.segments) {
    const sides = left > right ? [pair.b, pair.a] : [pair.a, pair.b];
    const [x, y] = sides.map(({ sentence }) => sentence);
    if (x.column !== left || y.column !== right || pair.score === undefined) continue;
    skipTo([x.index, y.index]);
    add([x.index + sides[0].size, y.index + sides[1].size], pair, sides);
  }
  skipTo(texts.map((sideTexts) => sideTexts.length));
  return rows;
}

// A row for each change. A piece of a change is a text that both sides have, or the two texts that
// differ. In a row, a text that differs is in a list of its own.
function changeRows(changes) {
  const content = (pieces, k) => pieces.map((piece) => (Array.isArray(piece) ? [piece[k]] : piece));
  return changes.map(([note, old, fresh, pieces], number) => ({
    number,
    note,
    indices: [old, fresh],
    contents: [content(pieces, 0), content(pieces, 1)],
  }));
}

// Apply the search and the checkbox, which leaves out what is kept or puts the least sure first.
function chosenRows(rows) {
  const isMatch = ({ contents }) =>
    view.query.isIn(...contents.map((content) => content.flat().join("")));
  const matching = view.query ? rows.filter(isMatch) : rows;
  if (!byId("sides-order").checked) return matching;
  if (view.name === "changes") return matching.filter(({ note }) => note !== "kept");
  return matching.filter(({ pair }) => pair).sort((x, y) => x.pair.score - y.pair.score);
}

// Draw the segments or the changes, with the cursor on the row of that number if it is shown.
export function showSides(number) {
  const { group } = view;
  const showsChanges = view.name === "changes";
  const columns = showsChanges ? [0, 1] : sideSelects.map((menu) => menu.selectedIndex);
  const names = run.names ?? columns.map((column) => group.documents[column].name);
  const all = showsChanges ? changeRows((group ?? run).changes) : segmentRows(group, ...columns);
  byId("sides-pair").hidden = showsChanges;
  byId("sides-order-name").textContent = showsChanges
    ? "Leave out what is kept"
    : "Least sure first";
  const layout = {
    titles: showsChanges ? ["Change", ...names] : ["Score", ...names, "Mark"],
    pairOf: ({ pair }) => pair,
    cellsOf: sideBySide,
    summary: () => summaryOf(all),
  };
  const rows = chosenRows(all);
  showSheet(
    layout,
    rows,
    rows.findIndex((row) => row.number === number),
  );
}

const isDoubtful = (pair) => roundScore(pair?.score) < DOUBTFUL;

// Count the rows of each category, as in "3 sure · 1 alone".
function summaryOf(rows) {
  const categoryOf = ({ note, pair }) => {
    if (!pair) return note;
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
function pieceElements(content, tag) {
  const matches = matchesIn(content.flat().join(""));
  let end = 0;
  return content.flatMap((piece) => {
    const text = Array.isArray(piece) ? piece[0] : piece;
    const start = end;
    end += text.length;
    const cuts = [start, ...matches.flat().filter((edge) => start < edge && edge < end), end];
    const parts = cuts.slice(1).map((to, k) => {
      const part = text.slice(cuts[k] - start, to - start);
      return part && within(matches, cuts[k]) ? searchHit(part) : part;
    });
    return Array.isArray(piece) ? element(tag, {}, ...parts) : parts;
  });
}

// A row's cells, in the form that the sheet asks for.
function sideBySide({ note, pair, sides, indices, contents }) {
  const cell = (sideIndices, k) => {
    const place = element(
      "small",
      { className: "index" },
      [...new Set([sideIndices[0], sideIndices.at(-1)])].join("–"),
    );
    if (!sideIndices.length) return [];
    if (pair) return [place, highlightedText(sides[k].text, conflictsIn(sides[k], pair))];
    const pieces = pieceElements(contents[k], k ? "ins" : "del");
    return [place, element("p", { className: "text", dir: "auto" }, ...pieces)];
  };
  return {
    note: [note, pair && conflictNote(pair)],
    sides: indices.map(cell),
    doubtful: isDoubtful(pair),
  };
}
