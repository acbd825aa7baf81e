// Two documents side by side: their segments, or the changes between them.

import { scoreText } from "./badges.js";
import { byId, element, figure, rounded } from "./dom.js";
import { verdictOf } from "./group.js";
import { showSheet } from "./sheet.js";
import { run, view } from "./state.js";
import { foundText, matchesIn, within } from "./text.js";

const DOUBTFUL = 0.7;
export const sideSelects = [byId("left"), byId("right")];

// A row has its `number`, a note, each side's indices and pieces, and for a segment its `pair`.
function segmentRows(group, left, right) {
  const texts = [left, right].map((column) => group.documents[column].texts);
  const next = [0, 0];
  const rows = [];
  const add = (ends, pair) => {
    const indices = ends.map((end, k) => Array.from({ length: end - next[k] }, () => next[k]++));
    const contents = indices.map((own, k) => [own.map((index) => texts[k][index]).join(" ")]);
    rows.push({
      number: rows.length,
      note: pair ? scoreText(pair) : "alone",
      pair,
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
    add([x.index + sides[0].size, y.index + sides[1].size], pair);
  }
  skipTo(texts.map((own) => own.length));
  return rows;
}

// A piece of a change is a text that both sides have, or the two texts that differ.
function changeRows(changes) {
  const content = (pieces, k) => pieces.map((own) => (Array.isArray(own) ? [own[k]] : own));
  return changes.map(([note, old, fresh, pieces], number) => ({
    number,
    note,
    indices: [old, fresh],
    contents: [content(pieces, 0), content(pieces, 1)],
  }));
}

function chosenRows(rows) {
  const found = ({ contents }) => view.query.isIn(...contents.map((own) => own.flat().join("")));
  const matching = view.query ? rows.filter(found) : rows;
  if (!byId("sides-order").checked) return matching;
  if (view.name === "changes") return matching.filter(({ note }) => note !== "kept");
  return matching.filter(({ pair }) => pair).sort((x, y) => x.pair.score - y.pair.score);
}

// With the cursor on the row of that number, if it is shown.
export function showSides(number) {
  const { group } = view;
  const changes = view.name === "changes";
  const columns = changes ? [0, 1] : sideSelects.map((own) => own.selectedIndex);
  const names = run.names ?? columns.map((column) => group.documents[column].name);
  const all = changes ? changeRows((group ?? run).changes) : segmentRows(group, ...columns);
  byId("sides-pair").hidden = changes;
  byId("sides-order-name").textContent = changes ? "Leave out what is kept" : "Least sure first";
  const layout = {
    titles: changes ? ["Change", ...names] : ["Score", ...names, "Mark"],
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

const isDoubtful = (pair) => rounded(pair?.score) < DOUBTFUL;

function summaryOf(rows) {
  const name = ({ note, pair }) => {
    if (pair && verdictOf(pair)) return `${verdictOf(pair)}ed`;
    return pair ? (isDoubtful(pair) ? `below ${DOUBTFUL}` : "sure") : note;
  };
  const parts = [...Map.groupBy(rows, name)].map(([own, all]) => `${figure(all.length)} ${own}`);
  return parts.join(" · ") || `No ${view.name}`;
}

// A match may run across pieces.
function piecesOf(content, tag) {
  const found = matchesIn(content.flat().join(""));
  let end = 0;
  return content.flatMap((piece) => {
    const [text, start] = [[piece].flat()[0], end];
    end += text.length;
    const cuts = [start, ...found.flat().filter((edge) => start < edge && edge < end), end];
    const parts = cuts.slice(1).map((to, k) => {
      const part = text.slice(cuts[k] - start, to - start);
      return part && within(found, cuts[k]) ? foundText(part) : part;
    });
    return Array.isArray(piece) ? element(tag, {}, ...parts) : parts;
  });
}

function sideBySide({ note, pair, indices, contents }) {
  const cell = (own, k) => {
    const place = element(
      "small",
      { className: "index" },
      [...new Set([own[0], own.at(-1)])].join("–"),
    );
    const pieces = piecesOf(contents[k], k ? "ins" : "del");
    return own.length ? [place, element("p", { className: "text", dir: "auto" }, ...pieces)] : [];
  };
  return { note: [note], sides: indices.map(cell), doubtful: isDoubtful(pair) };
}
