// The alignment table, with a page of documents at a time.

import { scoreBadge } from "./badges.js";
import { bidiIsolate, byId, clamp, element, emit, formatNumber, setAvailable } from "./dom.js";
import { isNotRejected, linksOf, partnerOf, shownSpans } from "./group.js";
import { view } from "./state.js";
import { contextText, highlightedText, LONGEST_IN_CELL } from "./text.js";
import { bringIntoWindow, VirtualTable } from "./virtual_table.js";

export const COLUMNS_PER_PAGE = 8;
const ROWS_PER_PAGE = 50;
export const table = new VirtualTable(byId("scroller"), drawRow, setTabStop);
let highlightedRows = new Set(); // The rows of the selected sentence and its partners.

// The first column of the page of documents that has this column.
export const pageStart = (column) => column - (column % COLUMNS_PER_PAGE);

function shownColumns() {
  const length = Math.min(COLUMNS_PER_PAGE, view.group.documents.length - view.firstColumn);
  return Array.from({ length }, (_, k) => view.firstColumn + k);
}

// The rows with a match, or else those with a sentence in this page of documents.
function listRows() {
  const { group, matches, firstColumn } = view;
  if (matches) return [...new Set(matches.map(({ row }) => row))];
  const documents = group.documents.slice(firstColumn, firstColumn + COLUMNS_PER_PAGE);
  return [...new Set(documents.flatMap(({ rows }) => rows))].sort((a, b) => a - b);
}

// Draw the table with that row, or the next that is listed, at the top.
export function drawTable(firstRow = 0) {
  const columns = shownColumns();
  const heading = ({ name, label = name }) =>
    element("th", { role: "columnheader", title: name }, bidiIsolate(label));
  const titles = [{ name: "row" }, ...columns.map((column) => view.group.documents[column])];
  byId("table").style.setProperty("--columns", columns.length);
  table.head.replaceChildren(element("tr", { role: "row" }, ...titles.map(heading)));
  const rows = listRows();
  highlightedRows = rowsToHighlight();
  table.show(rows, rows.findLastIndex((row) => row < firstRow) + 1);

  const total = view.group.documents.length;
  const [back, forward] = byId("columns").querySelectorAll("button");
  const range = `${formatNumber(columns[0] + 1)}–${formatNumber(columns.at(-1) + 1)}`;
  byId("columns").querySelector("span").textContent =
    `${range} of ${formatNumber(total)} documents`;
  byId("columns").hidden = total <= COLUMNS_PER_PAGE;
  setAvailable(back, columns[0] > 0);
  setAvailable(forward, columns.at(-1) < total - 1);
  byId("row").max = view.group.rows.length - 1;
  byId("row").parentElement.hidden = view.group.rows.length <= ROWS_PER_PAGE;
}

export const topRow = () => table.items[table.topPosition()];

function rowsToHighlight() {
  const { selected } = view;
  const partners = selected?.links.map((link) => partnerOf(link, selected)) ?? [];
  return new Set([selected, ...partners].map((sentence) => sentence?.row));
}

// Draw again the rows that a change of the selection affects.
export function drawSelection() {
  const before = highlightedRows;
  highlightedRows = rowsToHighlight();
  table.redraw((row) => before.has(row) || highlightedRows.has(row));
}

function drawRow(row) {
  const cells = shownColumns().map((column) => drawCell(row, column));
  const header = element("th", { role: "rowheader" }, String(row), otherMatches(row));
  return element("tr", { role: "row" }, header, ...cells);
}

// A button that leads to a row's matches in other pages of documents, or null if there are none.
function otherMatches(row) {
  const isHidden = (sentence) =>
    pageStart(sentence.column) !== view.firstColumn && view.query.isIn(sentence.text);
  const hidden = view.query ? Object.values(view.group.rows[row]).filter(isHidden) : [];
  if (!hidden.length) return null;
  const next = hidden.find(({ column }) => column > view.firstColumn) ?? hidden[0];
  const title = `Matches in other documents: ${hidden.length}`;
  const onclick = () => emit("follow", next);
  return element(
    "button",
    { className: "elsewhere", title, tabIndex: -1, onclick },
    `+${hidden.length}`,
  );
}

// The sentence of a gap's document that has the best link to one of the gap's row, if any has one.
export function partnerElsewhere({ row, column }) {
  const links = Object.values(view.group.rows[row]).flatMap((sentence) =>
    linksOf(sentence, view.lowest)
      .filter(isNotRejected)
      .map((link) => ({ score: link.score ?? Infinity, partner: partnerOf(link, sentence) }))
      .filter(({ partner }) => partner.column === column),
  );
  return links.sort((x, y) => y.score - x.score || 0)[0]?.partner;
}

function gapSign(row, partner) {
  if (!partner) return element("span", { role: "img", ariaLabel: "gap" }, "Ø");
  const text = `${partner.row < row ? "↑" : "↓"} row ${partner.row}`;
  return element("span", { className: "pointer", title: "Go to the partner in that row" }, text);
}

function drawCell(row, column) {
  const { group, selected, lowest } = view;
  const cell = element("td", { role: "gridcell", tabIndex: -1 });
  Object.assign(cell.dataset, { row, column });
  cell.append(element("bdi", { className: "owner" }, group.documents[column].label));
  const sentence = group.rows[row][column];
  if (!sentence) {
    cell.className = "gap";
    const partner = partnerElsewhere({ row, column });
    cell.append(gapSign(row, partner), contextText(partner?.text) ?? "");
    return cell;
  }
  const links = linksOf(sentence, lowest);
  const touches = (link) => link.a === selected || link.b === selected;
  const link = sentence !== selected && links.find(touches);
  cell.ariaSelected = String(sentence === selected);
  cell.classList.toggle("unlinked", !links.some(isNotRejected));
  cell.classList.toggle("linking", sentence === view.linking);
  if (link) {
    cell.classList.toggle("partner", isNotRejected(link));
    cell.append(scoreBadge(link));
  }
  const isActive = ({ pair }) => [pair.a, pair.b].some(({ sentence }) => sentence === selected);
  cell.append(
    highlightedText(sentence.text, shownSpans(sentence, links), isActive, LONGEST_IN_CELL),
  );
  return cell;
}

const cellAt = ({ row, column }) =>
  table.body.querySelector(`[data-row="${row}"][data-column="${column}"]`);

export const placeOf = (cell) => ({
  row: Number(cell.dataset.row),
  column: Number(cell.dataset.column),
});

// The cell that Tab reaches: the cursor's if it is rendered, or else the first.
export const tabStop = () => (view.cursor && cellAt(view.cursor)) ?? table.body.querySelector("td");

function setTabStop() {
  table.body.querySelector('td[tabindex="0"]')?.setAttribute("tabindex", -1);
  tabStop()?.setAttribute("tabindex", 0);
}

// Turn and scroll to a cell, in a row that the search may have hidden.
export function revealCell({ row, column }) {
  if (pageStart(column) !== view.firstColumn) {
    const from = topRow();
    view.firstColumn = pageStart(column);
    drawTable(from);
  }
  if (!table.items.includes(row)) {
    const rows = [...table.items, row].sort((a, b) => a - b);
    table.show(rows, rows.indexOf(row));
  }
  return table.reveal(table.items.indexOf(row), () => cellAt({ row, column }));
}

// Scroll the cursor's cell into sight, clear of the links pane.
export function revealCursor() {
  const pane = byId("selection");
  const covers = getComputedStyle(pane).position === "fixed";
  bringIntoWindow(revealCell(view.cursor), covers ? pane.getBoundingClientRect().top : innerHeight);
}

// Where a key leads from a cell, or null if it is not one of the table's keys.
export function placeAfter({ key, ctrlKey }, { row, column }) {
  const ends = ctrlKey ? [Infinity, 0] : [0, Infinity];
  const steps = new Map([
    ["ArrowUp", [-1, 0]],
    ["ArrowDown", [1, 0]],
    ["ArrowLeft", [0, -1]],
    ["ArrowRight", [0, 1]],
    ["PageUp", [-ROWS_PER_PAGE, 0]],
    ["PageDown", [ROWS_PER_PAGE, 0]],
    ["Home", ends.map((step) => -step)],
    ["End", ends],
  ]);
  if (!steps.has(key)) return null;
  const [down, across] = steps.get(key);
  return {
    row: table.items[clamp(table.items.indexOf(row) + down, 0, table.items.length - 1)],
    column: clamp(column + across, 0, view.group.documents.length - 1),
  };
}
