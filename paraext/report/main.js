// The page's state, and what each control does to it.

const run = readBlock("index");
const view = {
  group: null,
  lowest: -Infinity, // Links that score less are hidden.
  pattern: null,
  matches: null, // During a search, its sentences in the table's order.
  rows: [], // The rows to page through.
  firstRow: 0, // A position in `rows`.
  firstColumn: 0,
  cursor: null, // The row and column of the table's tab stop.
  selected: null,
};

function draw() {
  drawTable(view);
  drawDetails(view, goTo);
  drawPlot(view);
}

function showGroup(number) {
  if (number < 0 || number >= run.groups.length) return;
  Object.assign(view, { group: openGroup(number), firstColumn: 0, cursor: null, selected: null });
  byId("group").selectedIndex = number;
  setAvailable(byId("group-back"), number > 0);
  setAvailable(byId("group-on"), number < run.groups.length - 1);
  describeGroup(run, view.group);
  countLinks(run, view);
  listDocuments(view.group);
  listViews(view.group);
  search();
}

function listViews({ documents, changes }) {
  const names = ["Table", run.hasSegments && "Segments", changes.length && "Changes"].filter(Boolean);
  const chosen = byId("view").value || (run.method === "segments" ? "Segments" : "Table");
  byId("view").replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
  byId("views").hidden = names.length < 2;
  byId("sides-pair").querySelectorAll("select").forEach((select, k) => {
    select.replaceChildren(...documents.map(({ name }) => new Option(name)));
    select.selectedIndex = Math.min(k, documents.length - 1);
  });
  showView();
}

function showView() {
  const { group } = view;
  const chosen = byId("view").value;
  const pair = [...byId("sides-pair").querySelectorAll("select")].map((own) => own.selectedIndex);
  const names = (columns) => columns.map((column) => group.documents[column].name);
  document.querySelector("main").hidden = byId("score").disabled = chosen !== "Table";
  byId("sides").hidden = true;
  if (chosen === "Segments") showSides("segments", names(pair), segmentRows(group, ...pair));
  if (chosen === "Changes") showSides("changes", names([0, 1]), changeRows(group.changes));
}

function findMatches() {
  const pattern = patternOf(byId("search").value);
  const matches = pattern && view.group.sentences.filter(({ text }) => hasMatch(text, pattern));
  matches?.sort((a, b) => a.row - b.row || a.column - b.column);
  Object.assign(view, { pattern, matches });
  byId("matches").textContent = matches ? counted(matches.length, "sentence") : "";
  setAvailable(byId("search-on"), Boolean(pattern));
}

function search() {
  findMatches();
  sides.pattern = view.pattern;
  if (!byId("sides").hidden) turnSides(0);
  turnColumns(view.matches?.[0]?.column ?? view.firstColumn);
}

function selectMatch(step) {
  const { matches, selected } = view;
  if (!matches?.length) return;
  const position = matches.indexOf(selected);
  const next = position < 0 && step < 0 ? -1 : (position + step) % matches.length;
  select(matches.at(next));
}

async function searchOtherGroups() {
  const { group, pattern } = view;
  if (!pattern) return;
  for (let step = 1; step < run.groups.length; step++) {
    const number = (group.number + step) % run.groups.length;
    if (groupHasMatch(number, pattern)) return showGroup(number);
    if (step % 50 === 0) await new Promise((resume) => setTimeout(resume));
    if (view.group !== group || view.pattern !== pattern) return;
  }
  const here = counted(view.matches.length, "sentence");
  byId("matches").textContent = `${here}, none in other groups`;
}

function turnColumns(column) {
  if (column < 0 || column >= view.group.documents.length) return;
  view.firstColumn = pageStart(column, COLUMNS);
  view.rows = listRows(view);
  turnRows(0);
}

function turnRows(position) {
  view.firstRow = pageStart(clamp(position, 0, view.rows.length - 1), ROWS);
  draw();
  byId("scroller").scrollTop = 0;
}

// Turn to a cell, in a row that the search may have hidden, and select its sentence.
function select({ row, column }) {
  view.cursor = { row, column };
  view.selected = view.group.rows[row][column] ?? null;
  view.firstColumn = pageStart(column, COLUMNS);
  const rows = listRows(view);
  view.rows = rows.includes(row) ? rows : [...rows, row].sort((a, b) => a - b);
  view.firstRow = pageStart(view.rows.indexOf(row), ROWS);
  draw();
  cellAt(view.cursor).scrollIntoView({ block: "nearest", inline: "nearest" });
}

function goTo(place) {
  select(place);
  cellAt(place).focus({ preventScroll: true });
}

function clearSelection() {
  const inside = document.activeElement.closest("#table, #selection");
  view.selected = null;
  draw();
  if (inside) byId("table").querySelector('[tabindex="0"]')?.focus({ preventScroll: true });
}

function connectControls() {
  byId("group").replaceChildren(...run.groups.map((name) => new Option(name || "(no name)")));
  byId("group").onchange = () => showGroup(byId("group").selectedIndex);
  byId("group-back").onclick = () => showGroup(view.group.number - 1);
  byId("group-on").onclick = () => showGroup(view.group.number + 1);

  byId("view").onchange = byId("sides-pair").onchange = showView;

  byId("search").oninput = search;
  byId("search").onkeydown = ({ key, shiftKey, isComposing }) => {
    if (key === "Enter" && !isComposing) selectMatch(shiftKey ? -1 : 1);
  };
  byId("search-on").onclick = searchOtherGroups;
  byId("search-on").hidden = run.groups.length < 2;

  const slider = byId("score");
  const [min, max] = [Math.floor(run.scores[0] * 100) / 100, Math.ceil(run.scores[1] * 100) / 100];
  Object.assign(slider, { min, max, value: min });
  byId("score-value").value = min.toFixed(2);
  slider.oninput = () => {
    view.lowest = slider.valueAsNumber;
    byId("score-value").value = view.lowest.toFixed(2);
    countLinks(run, view);
    draw();
  };
}

function connectTable() {
  byId("table").onclick = ({ target }) => {
    const cell = target.closest("td");
    // Redrawing would undo the marking of text to copy.
    const copying = String(getSelection()) && cell?.contains(getSelection().anchorNode);
    if (cell && !copying) goTo(placeOf(cell));
  };
  byId("table").onkeydown = (event) => {
    const cell = event.target.closest("td");
    const place = cell && !event.altKey && !event.metaKey && placeAfter(event, placeOf(cell), view);
    if (!place) return;
    event.preventDefault();
    goTo(place);
  };
  const [rowsBack, rowsOn] = byId("rows").querySelectorAll("button");
  rowsBack.onclick = () => turnRows(view.firstRow - ROWS);
  rowsOn.onclick = () => turnRows(view.firstRow + ROWS);
  byId("rows").onchange = ({ target }) => turnRows((Math.floor(target.value) - 1) * ROWS);
  const [columnsBack, columnsOn] = byId("columns").querySelectorAll("button");
  columnsBack.onclick = () => turnColumns(view.firstColumn - COLUMNS);
  columnsOn.onclick = () => turnColumns(view.firstColumn + COLUMNS);

  byId("close").onclick = clearSelection;
  document.onkeydown = (event) => {
    if (event.target.matches("#search, select") || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") clearSelection();
    if (event.key === "/") {
      event.preventDefault();
      byId("search").focus();
      byId("search").select();
    }
  };
}

function connectPlot() {
  const redraw = () => drawPlot(view);
  byId("down").onchange = byId("across").onchange = redraw;
  matchMedia("(prefers-color-scheme: dark)").onchange = redraw;
  new ResizeObserver(redraw).observe(byId("plot"));
  byId("plot").onclick = (event) => {
    const sentence = sentenceNear(view, event);
    if (sentence) goTo(sentence);
  };
}

connectSides();
if (run.changes) {
  byId("summary").textContent = run.names.join(" → ");
  showSides("changes", run.names, changeRows(run.changes));
} else {
  describeRun(run);
}
if (run.groups?.length) {
  byId("controls").hidden = document.querySelector("main").hidden = false;
  connectControls();
  connectTable();
  connectPlot();
  showGroup(0);
}
