// Two documents side by side: their segments, or the changes between them.

const DOUBTFUL = 0.7;
const sides = { names: [], rows: [], kind: "segments", first: 0, pattern: null };

// A row has a note, each side's indices and contents, and for a segment its score.
function segmentRows(group, left, right) {
  const texts = [left, right].map((column) => group.documents[column].texts);
  const next = [0, 0];
  const rows = [];
  const add = (ends, score) => {
    const indices = ends.map((end, k) => Array.from({ length: end - next[k] }, () => next[k]++));
    const contents = indices.map((own, k) => [own.map((index) => texts[k][index]).join(" ")]);
    rows.push({ note: score?.toFixed(2) ?? "alone", score, indices, contents });
  };
  const skipTo = (starts) => {
    while (next[0] < starts[0]) add([next[0] + 1, next[1]]);
    while (next[1] < starts[1]) add([next[0], next[1] + 1]);
  };
  for (const [a, aSize, b, bSize, score] of group.segments) {
    const runs = [[group.sentences[a], aSize], [group.sentences[b], bSize]];
    if (left > right) runs.reverse();
    if (runs[0][0].column !== left || runs[1][0].column !== right) continue;
    skipTo(runs.map(([first]) => first.index));
    add(runs.map(([first, size]) => first.index + size), score);
  }
  skipTo(texts.map((own) => own.length));
  return rows;
}

// A piece of a change is a text that both sides have, or the two texts that differ.
function changeRows(changes) {
  const content = (pieces, k) => pieces.map((own) => (Array.isArray(own) ? [own[k]] : own));
  return changes.map(([note, old, fresh, pieces]) => ({
    note,
    indices: [old, fresh],
    contents: [content(pieces, 0), content(pieces, 1)],
  }));
}

function showSides(kind, names, rows) {
  Object.assign(sides, { kind, names, rows });
  byId("sides").hidden = false;
  byId("sides-pair").hidden = kind === "changes";
  byId("sides-order").querySelector("span").textContent =
    kind === "changes" ? "Leave out what is kept" : "Least sure first";
  turnSides(0);
}

function chosenRows({ rows, kind, pattern }) {
  const found = ({ contents }) => contents.some((own) => hasMatch(own.flat().join(""), pattern));
  const matching = pattern ? rows.filter(found) : rows;
  if (!byId("sides-order").querySelector("input").checked) return matching;
  if (kind === "changes") return matching.filter(({ note }) => note !== "kept");
  return matching.filter(({ score }) => score >= 0).sort((a, b) => a.score - b.score);
}

function turnSides(position) {
  const rows = chosenRows(sides);
  sides.first = pageStart(clamp(position, 0, Math.max(rows.length - 1, 0)), ROWS);
  const titles = [sides.kind === "changes" ? "Change" : "Score", ...sides.names];
  const head = element("tr", {}, ...titles.map((own) => element("th", {}, isolated(own))));
  const body = rows.slice(sides.first, sides.first + ROWS).map(sideBySide);
  byId("sides-table").replaceChildren(element("thead", {}, head), element("tbody", {}, ...body));
  byId("sides-summary").textContent = summaryOf(sides);
  drawPager(byId("sides-pages"), "rows", sides.first, ROWS, rows.length);
  byId("sides-scroller").scrollTop = 0;
}

function summaryOf({ rows, kind }) {
  const name = ({ note, score }) =>
    score >= DOUBTFUL ? "sure" : score >= 0 ? `below ${DOUBTFUL}` : note;
  const counts = new Map();
  for (const own of rows.map(name)) counts.set(own, (counts.get(own) ?? 0) + 1);
  const parts = [...counts].map(([own, count]) => `${figure(count)} ${own}`);
  return parts.join(" · ") || `No ${kind}`;
}

function sideBySide({ note, score, indices, contents }) {
  const cell = (own, k) => {
    const piece = (text) => (Array.isArray(text) ? element(k ? "ins" : "del", {}, ...text) : text);
    const place = [...new Set([own[0], own.at(-1)])].join("–");
    const text = element("p", { className: "text", dir: "auto" }, ...contents[k].map(piece));
    return element("td", {}, ...(own.length ? [element("small", {}, place), text] : []));
  };
  const className = score < DOUBTFUL ? "doubtful" : "";
  return element("tr", { className }, element("th", { scope: "row" }, note), ...indices.map(cell));
}

function connectSides() {
  const [back, on] = byId("sides-pages").querySelectorAll("button");
  back.onclick = () => turnSides(sides.first - ROWS);
  on.onclick = () => turnSides(sides.first + ROWS);
  byId("sides-order").onchange = () => turnSides(0);
}
