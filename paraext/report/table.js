// The alignment table, drawn a page of rows and a page of documents at a time.

const ROWS = 50;
const COLUMNS = 8;
const LONGEST_IN_CELL = 1000;

const pageStart = (position, size) => position - (position % size);
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

function shownColumns({ group, firstColumn }) {
  const length = Math.min(COLUMNS, group.documents.length - firstColumn);
  return Array.from({ length }, (_, k) => firstColumn + k);
}

// The rows that have a sentence, or during a search a match, in this page of documents.
function listRows({ group, matches, firstColumn }) {
  const rows = new Set();
  for (const { row, column } of matches ?? group.sentences) {
    if (pageStart(column, COLUMNS) === firstColumn) rows.add(row);
  }
  return [...rows].sort((a, b) => a - b);
}

function drawTable(view) {
  const { group, cursor, selected } = view;
  const columns = shownColumns(view);
  const rows = view.rows.slice(view.firstRow, view.firstRow + ROWS);
  const links = selected ? linksOf(selected, view.lowest) : [];
  const partners = new Map(links.map((link) => [partnerOf(link, selected), link]));
  const heading = (column) => {
    const title = group.documents[column].name;
    return element("th", { role: "columnheader", title }, isolated(title));
  };
  const line = (row) =>
    element(
      "tr",
      { role: "row" },
      element("th", { role: "rowheader" }, String(row)),
      ...columns.map((column) => drawCell(view, row, column, partners)),
    );
  const corner = element("th", { role: "columnheader" }, "row");
  const table = byId("table");
  table.style.setProperty("--columns", columns.length);
  table.replaceChildren(
    element("thead", {}, element("tr", { role: "row" }, corner, ...columns.map(heading))),
    element("tbody", {}, ...rows.map(line)),
  );
  const entry = (cursor && cellAt(cursor)) ?? table.querySelector("td");
  if (entry) entry.tabIndex = 0;
  byId("no-rows").hidden = rows.length > 0;
  drawPagers(view);
}

function drawCell(view, row, column, partners) {
  const cell = element("td", { role: "gridcell", tabIndex: -1 });
  Object.assign(cell.dataset, { row, column });
  const { name } = view.group.documents[column];
  cell.append(element("bdi", { className: "owner" }, name));
  const sentence = view.group.rows[row][column];
  if (!sentence) {
    cell.className = "gap";
    cell.append(element("span", { role: "img", ariaLabel: "gap" }, "Ø"));
    return cell;
  }
  const links = linksOf(sentence, view.lowest);
  const fragments = links.flatMap((link) => fragmentsOf(link, sentence));
  const isActive = ({ link }) => link.a === view.selected || link.b === view.selected;
  cell.ariaSelected = String(sentence === view.selected);
  cell.classList.toggle("unlinked", !links.length);
  if (partners.has(sentence)) {
    cell.classList.add("partner");
    cell.append(scoreBadge(partners.get(sentence).score));
  }
  cell.append(markedText(sentence.text, fragments, view.pattern, isActive, LONGEST_IN_CELL));
  return cell;
}

const scoreBadge = (score) =>
  element("span", { className: "score", title: `Score ${score}` }, score.toFixed(2));

const cellAt = ({ row, column }) =>
  byId("table").querySelector(`[data-row="${row}"][data-column="${column}"]`);

const placeOf = (cell) => ({ row: Number(cell.dataset.row), column: Number(cell.dataset.column) });

function drawPagers({ group, rows, firstRow, firstColumn }) {
  drawPager(byId("columns"), "documents", firstColumn, COLUMNS, group.documents.length);
  drawPager(byId("rows"), "rows", firstRow, ROWS, rows.length);
  const page = { max: Math.ceil(rows.length / ROWS), value: firstRow / ROWS + 1 };
  Object.assign(byId("rows").querySelector("input"), page);
}

function drawPager(pager, noun, first, size, total) {
  const [back, on] = pager.querySelectorAll("button");
  const range = `${figure(first + 1)}–${figure(Math.min(first + size, total))}`;
  pager.querySelector("span").textContent = `${range} of ${figure(total)} ${noun}`;
  pager.hidden = total <= size;
  setAvailable(back, first > 0);
  setAvailable(on, first + size < total);
}

// Where a key leads from a cell, or null if it is not one of the table's keys.
function placeAfter({ key, ctrlKey }, { row, column }, { rows, group }) {
  const ends = ctrlKey ? [Infinity, 0] : [0, Infinity];
  const steps = new Map([
    ["ArrowUp", [-1, 0]],
    ["ArrowDown", [1, 0]],
    ["ArrowLeft", [0, -1]],
    ["ArrowRight", [0, 1]],
    ["PageUp", [-ROWS, 0]],
    ["PageDown", [ROWS, 0]],
    ["Home", ends.map((step) => -step)],
    ["End", ends],
    ["Enter", [0, 0]],
    [" ", [0, 0]],
  ]);
  if (!steps.has(key)) return null;
  const [down, across] = steps.get(key);
  return {
    row: rows[clamp(rows.indexOf(row) + down, 0, rows.length - 1)],
    column: clamp(column + across, 0, group.documents.length - 1),
  };
}
