// Handing on what is shown, in the form of the run's records and of `export`'s sheets.

import { jsonLines } from "./corrections.js";
import { csvLines } from "./csv.js";
import { byId, counted, element, say } from "./dom.js";
import { isAdded, pairsOf, reaches, stands, verdictOf } from "./group.js";
import { asksForRejected, inTextOrder, isFound, listPairs } from "./pairs.js";
import { recordOf } from "./records.js";
import { sheetPairs } from "./sheet.js";
import { sideSelects } from "./sides.js";
import { inSheet, run, view } from "./state.js";

export function download(name, parts, type) {
  const href = URL.createObjectURL(new Blob(parts, { type: `${type};charset=utf-8` }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Marks may have added pairs since a list was drawn, and two texts side by side have no row for them.
function addedPairs() {
  if (view.name === "pairs") return listPairs().filter(isAdded);
  const columns = sideSelects.map((own) => own.selectedIndex);
  const between = ({ a, b }) => [a, b].every(({ sentence }) => columns.includes(sentence.column));
  return pairsOf(view.group, "segments").filter(
    (own) => isAdded(own) && between(own) && isFound(own),
  );
}

function shownPairs() {
  if (inSheet()) {
    const pairs = [...new Set([...sheetPairs(), ...addedPairs()])];
    return pairs.filter((pair) => pair.score !== undefined || verdictOf(pair));
  }
  const { group, lowest, matches } = view;
  const rows = view.name === "table" && matches && new Set(matches.map(({ row }) => row));
  const inRows = ({ a, b }) => !rows || rows.has(a.row) || rows.has(b.row);
  const columns = ["down", "across"].map((id) => byId(id).selectedIndex);
  const inPlot = ({ a, b }) =>
    view.name !== "plot" || [a, b].every((own) => columns.includes(own.column));
  return group.links
    .filter((link) => reaches(link, lowest) && inRows(link) && inPlot(link))
    .sort(inTextOrder);
}

function fullRecord(pair) {
  const record = { ...recordOf(pair), score: pair.score ?? null };
  if (pair.kind === "fragments") {
    record.label = pair.label ?? null;
    for (const name of "ab") {
      const resolved = pair[name].resolved || pair[name].text;
      const isCut = pair[name].resolved && [...resolved].length > run.longestResolved;
      record[name].resolved = isCut ? null : resolved;
    }
  }
  for (const key of (run.judged && run.verdictKeys[pair.kind]) || [])
    record[key] = pair[key] ?? null;
  return { ...record, verdict: verdictOf(pair) ?? null };
}

// Each column's name and value. A segment's indices become its first and last.
function columnsOf({ group, a, b, ...rest }) {
  const side = ({ doc, sentences, text, resolved, ...place }, name) => {
    const unwrapped = (own) => own?.replace(/[^\S\r\n]*[\r\n]\s*/g, " ");
    const indices = sentences ? { first: sentences[0], last: sentences.at(-1) } : place;
    const cells = { doc, ...indices, text: unwrapped(text) };
    if (resolved !== undefined) cells.resolved = unwrapped(resolved);
    return Object.entries(cells).map(([key, value]) => [`${key}_${name}`, value]);
  };
  return [["group", group], ...side(a, "a"), ...side(b, "b"), ...Object.entries(rest)];
}

export function downloadShown(format) {
  const all = shownPairs();
  const pairs = view.name === "pairs" && asksForRejected() ? all : all.filter(stands);
  const rejected = all.length - pairs.length;
  const without = rejected ? `, leaving out ${counted(rejected, "rejected pair")}` : "";
  if (!pairs.length) return say(`There is nothing to download${without}.`);
  const { kind } = pairs[0];
  const records = pairs.map(fullRecord);
  if (format === "csv") {
    const rows = records.map((record) => columnsOf(record).map(([, value]) => value));
    const header = columnsOf(records[0]).map(([name]) => name);
    download(`shown-${kind}.csv`, csvLines([header, ...rows]), "text/csv");
  } else {
    download(`shown-${kind}.jsonl`, jsonLines(records), "application/jsonl");
  }
  say(`Downloaded ${counted(pairs.length, kind.slice(0, -1))}${without}.`);
}
